"""One of a request's replies, in the shapes of chat completions and of text completions."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from itertools import accumulate
from typing import TYPE_CHECKING, Any, ClassVar

from antiphon.api.refusals import Refusal, bad_request
from antiphon.core.chat import ReplyStats, StopReason
from antiphon.core.errors import Fix, Problem
from antiphon.core.report import RequestUpdate, TokenOdds
from antiphon.core.request import Prompt
from antiphon.core.sampling import Sampling
from antiphon.engine.protocol.messages import Delta

if TYPE_CHECKING:
    from antiphon.engine.protocol.writer import PreparedChat

Json = dict[str, Any]

_FINISH_REASONS = {
    StopReason.END_OF_TURN: "stop",
    StopReason.STOP_STRING: "stop",
    StopReason.TOKEN_LIMIT: "length",
    StopReason.LENGTH: "length",
}
# JSON has no infinity. This is what OpenAI writes for it.
_LEAST_LOGPROB = -9999.0


class Choice(ABC):
    id_prefix: ClassVar[str]
    whole_object: ClassVar[str]
    chunk_object: ClassVar[str]

    def __init__(
        self, index: int, prompt: Prompt, sampling: Sampling, alternatives: int | None
    ) -> None:
        self.index, self.prompt, self.sampling = index, prompt, sampling
        self.alternatives = alternatives
        self.stats = ReplyStats()
        self.finish_reason: str | None = None
        self._odds: list[TokenOdds] = []

    def take(self, update: RequestUpdate) -> list[Json]:
        """What a stream says of this update. Raises Refusal if the reply was cut off."""
        self.stats = update.stats
        self._odds += update.odds
        if update.stop_reason and update.stop_reason not in _FINISH_REASONS:
            raise _cut_off(update.problem)
        chunks = self._chunks(update)
        if update.stop_reason:
            self.finish_reason = _FINISH_REASONS[update.stop_reason]
            chunks += self._last_chunks()
        return chunks

    @abstractmethod
    def whole(self) -> Json: ...

    @abstractmethod
    def _chunks(self, update: RequestUpdate) -> list[Json]: ...

    @abstractmethod
    def _last_chunks(self) -> list[Json]: ...

    def _entry(self, logprobs: Json | None, finish_reason: str | None, **body: object) -> Json:
        return {"index": self.index, **body, "logprobs": logprobs, "finish_reason": finish_reason}


class ChatChoice(Choice):
    id_prefix = "chatcmpl"
    whole_object = "chat.completion"
    chunk_object = "chat.completion.chunk"

    def __init__(
        self, index: int, chat: "PreparedChat", sampling: Sampling, alternatives: int | None
    ) -> None:
        super().__init__(index, chat.prompt, sampling, alternatives)
        self._parser = chat.new_parser()
        self._calls_sent = 0
        self._has_begun = False

    def whole(self) -> Json:
        reply = self._parser.reply
        message = {"role": "assistant", "content": None if reply.calls else "", **_fields(reply)}
        return self._entry(self._logprobs(self._odds), self.finish_reason, message=message)

    def _chunks(self, update: RequestUpdate) -> list[Json]:
        opening = [] if self._has_begun else [{"role": "assistant", "content": ""}]
        self._has_begun = True
        delta = self._parser.feed(update.text, update.tokens)
        return [self._entry(None, None, delta=d) for d in opening] + self._more(delta, update.odds)

    def _last_chunks(self) -> list[Json]:
        rest = self._more(self._parser.finish(), ())
        if self._calls_sent and self.finish_reason == "stop":
            self.finish_reason = "tool_calls"
        return [*rest, self._entry(None, self.finish_reason, delta={})]

    def _more(self, delta: Delta, odds: Sequence[TokenOdds]) -> list[Json]:
        fields = _fields(delta)
        for call in fields.get("tool_calls", ()):
            call["index"] = self._calls_sent
            self._calls_sent += 1
        return [self._entry(self._logprobs(odds), None, delta=fields)] if fields or odds else []

    def _logprobs(self, odds: Sequence[TokenOdds]) -> Json | None:
        if self.alternatives is None:
            return None
        content = [
            _token(each.piece, each.logprob)
            | {"top_logprobs": [_token(*other) for other in each.alternatives]}
            for each in odds
        ]
        return {"content": content, "refusal": None}


class TextChoice(Choice):
    id_prefix = "cmpl"
    whole_object = chunk_object = "text_completion"

    def __init__(
        self, index: int, prompt: Prompt, sampling: Sampling, alternatives: int | None
    ) -> None:
        super().__init__(index, prompt, sampling, alternatives)
        self.text = ""

    def whole(self) -> Json:
        return self._entry(self._logprobs(self._odds, 0), self.finish_reason, text=self.text)

    def _chunks(self, update: RequestUpdate) -> list[Json]:
        logprobs = self._logprobs(update.odds, len(self.text))
        self.text += update.text
        return [self._entry(logprobs, None, text=update.text)] if update.text or update.odds else []

    def _last_chunks(self) -> list[Json]:
        return [self._entry(None, self.finish_reason, text="")]

    def _logprobs(self, odds: Sequence[TokenOdds], offset: int) -> Json | None:
        if self.alternatives is None:
            return None
        tokens = [_spelled(each.piece) for each in odds]
        return {
            "tokens": tokens,
            "token_logprobs": [max(each.logprob, _LEAST_LOGPROB) for each in odds],
            "top_logprobs": [
                {_spelled(piece): max(value, _LEAST_LOGPROB) for piece, value in each.alternatives}
                for each in odds
            ],
            "text_offset": list(accumulate(map(len, tokens), initial=offset))[:-1],
        }


def _fields(delta: Delta) -> Json:
    calls = [
        {"id": c.id, "type": "function", "function": {"name": c.name, "arguments": c.arguments}}
        for c in delta.calls
    ]
    fields = {"reasoning_content": delta.reasoning, "content": delta.content, "tool_calls": calls}
    return {name: value for name, value in fields.items() if value}


def _token(piece: bytes, logprob: float) -> Json:
    return {"token": _spelled(piece), "logprob": max(logprob, _LEAST_LOGPROB), "bytes": list(piece)}


def _spelled(piece: bytes) -> str:
    return piece.decode(errors="replace")


def _cut_off(problem: Problem | None) -> Refusal:
    if problem is None:
        cause = Problem("The reply was stopped in Antiphon, or its model was unloaded.")
        return Refusal(503, "cancelled", cause)
    if problem.fix in (Fix.LARGER_POOL, Fix.EDIT_SAMPLING):
        return bad_request(problem)
    return Refusal(500, "server_error", problem)
