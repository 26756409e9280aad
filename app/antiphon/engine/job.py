"""A request on its way from pending to one of its ends."""

import secrets
from dataclasses import replace
from functools import cached_property

from antiphon.core.chat import ReplyStats, StopReason
from antiphon.core.errors import Problem
from antiphon.core.report import RequestUpdate, TokenOdds
from antiphon.core.request import Request, RequestState, WaitReason
from antiphon.engine.backend import SamplerState
from antiphon.engine.guesser import Guesser
from antiphon.engine.phrases import Phrases
from antiphon.engine.reply_text import ReplyText
from antiphon.engine.tokens import common_length
from antiphon.engine.work import Work

_State = RequestState
_EARLY_ENDS = {_State.CANCELLED, _State.TIMED_OUT, _State.FAILED}
_NEXT_STATES = {
    _State.PENDING: {_State.PREFILLING, *_EARLY_ENDS},
    _State.PREFILLING: {_State.GENERATING, _State.PAUSED, _State.COMPLETED, *_EARLY_ENDS},
    _State.GENERATING: {_State.PAUSED, _State.COMPLETED, *_EARLY_ENDS},
    _State.PAUSED: {_State.PREFILLING, *_EARLY_ENDS},
}
_END_STATES = {
    StopReason.CANCELLED: _State.CANCELLED,
    StopReason.TIMED_OUT: _State.TIMED_OUT,
    StopReason.FAILED: _State.FAILED,
}


class Job(Work):
    def __init__(self, request: Request, number: int, now: float, phrases: Phrases) -> None:
        super().__init__(request.owner, request.prompt)
        self._phrases = phrases
        seed = request.sampling.seed
        self.seed = secrets.randbelow(2**31) if seed is None else seed
        self.request = request
        self.priority = request.priority
        self.new_odds: list[TokenOdds] = []
        self.sampling = replace(request.sampling, seed=self.seed)
        # The order of service; pausing starts from its other end.
        self.rank = (request.priority, number)
        self.state = _State.PENDING
        self.waiting_for: WaitReason | None = None
        self.times_overtaken = 0
        # Made at the first admission, and kept through pauses.
        self.sampler: SamplerState | None = None

        self._in_common: dict[str, int] = {}
        self._text = ReplyText(request.sampling.stop)
        self._new_text = ""
        self._reported_tokens = len(self.tokens)
        self._reported: tuple[object, ...] = ()
        self._ending: tuple[StopReason | None, Problem | None] = (None, None)
        self._prefilled = self._reused = 0
        self.submitted_at = self._state_since = now
        self._first_token_at = self._last_token_at = now
        self._waited_s = self._ran_s = self._generated_s = 0.0

    @cached_property
    def guesser(self) -> Guesser:
        """Made late, since a new request's tokens are not checked yet."""
        return Guesser(self.tokens, self._phrases)

    @property
    def reuse_limit(self) -> int:
        """The last token is always decoded, since logits are not cached."""
        return len(self.tokens) - 1

    @property
    def is_running(self) -> bool:
        return self.state in (_State.PREFILLING, _State.GENERATING)

    @property
    def is_streaming(self) -> bool:
        return self.state is _State.GENERATING

    @property
    def has_ended(self) -> bool:
        return self.state not in _NEXT_STATES

    @property
    def generated(self) -> int:
        return len(self.tokens) - len(self.request.prompt.tokens)

    def in_common(self, other: "Job") -> int:
        """As first compared, since a queue asks again and again. It can only have grown."""
        if (key := other.request.id) not in self._in_common:
            self._in_common[key] = common_length(self.tokens, other.tokens)
        return self._in_common[key]

    def tokens_left(self, chat_tokens: int) -> int:
        allowed = self.sampling.max_tokens or chat_tokens
        return min(chat_tokens - len(self.tokens), allowed - self.generated)

    def move_to(self, state: RequestState, now: float) -> None:
        if state not in _NEXT_STATES.get(self.state, ()):
            raise RuntimeError(f"a request cannot go from {self.state} to {state}")
        if self.is_running:
            self._ran_s += now - self._state_since
        else:
            self._waited_s += now - self._state_since
        self.state, self._state_since, self.waiting_for = state, now, None

    def end(self, reason: StopReason, now: float, problem: Problem | None = None) -> None:
        self.move_to(_END_STATES.get(reason, _State.COMPLETED), now)
        self._ending = reason, problem
        self._new_text += self._text.finish()
        if self.sampler:
            self.sampler.close()

    def is_overdue(self, now: float) -> bool:
        request = self.request
        spent_s, timeout_s = (
            (self._ran_s, request.run_timeout_s)
            if self.is_running
            else (self._waited_s, request.wait_timeout_s)
        )
        return timeout_s is not None and spent_s + now - self._state_since >= timeout_s

    def count_prefill(self, tokens: int) -> None:
        if not self.generated:
            self._prefilled += tokens
            self._reused = max(0, self.computed - self._prefilled)

    def append(self, token: int, piece: bytes, now: float) -> StopReason | None:
        """Takes a sampled token, and says why the reply should stop there, if it should."""
        if self.generated:
            # A pause is no part of the reply's speed.
            self._generated_s += now - max(self._last_token_at, self._state_since)
        else:
            self._first_token_at = now
        self._last_token_at = now
        self.guesser.see(token)
        self.tokens.append(token)
        self._new_text += self._text.feed(piece)
        if self._text.stopped:
            return StopReason.STOP_STRING
        return StopReason.TOKEN_LIMIT if self.generated == self.sampling.max_tokens else None

    def take_update(self, now: float, prefill_left_s: float | None) -> RequestUpdate | None:
        """None if nothing has changed since the last one."""
        current = (self.state, self.waiting_for, self.computed, len(self.tokens))
        if current == self._reported:
            return None
        update = RequestUpdate(
            request_id=self.request.id,
            owner=self.owner,
            state=self.state,
            stats=self.stats,
            seed=self.seed,
            text=self._new_text,
            tokens=tuple(self.tokens[self._reported_tokens :]),
            odds=tuple(self.new_odds),
            waited_s=self._waited_s,
            elapsed_s=now - self.submitted_at,
            restored_tokens=min(self.restored_tokens, self._reused),
            waiting_for=self.waiting_for,
            prefilled_tokens=min(self.computed, len(self.request.prompt.tokens)),
            prefill_left_s=prefill_left_s,
            stop_reason=self._ending[0],
            problem=self._ending[1],
        )
        self._reported, self._reported_tokens, self._new_text = current, len(self.tokens), ""
        self.new_odds = []
        return update

    @property
    def stats(self) -> ReplyStats:
        return ReplyStats(
            prompt_tokens=len(self.request.prompt.tokens),
            reused_tokens=self._reused,
            generated_tokens=self.generated,
            first_token_s=self._first_token_at - self.submitted_at if self.generated else None,
            tokens_per_s=(self.generated - 1) / self._generated_s if self._generated_s else None,
        )
