"""One model's context and everything that runs in it."""

from collections.abc import Callable, Set
from dataclasses import replace
from pathlib import Path

from antiphon.core.batch import DecodeResult
from antiphon.core.chat import StopReason
from antiphon.core.errors import Fix, Problem
from antiphon.core.report import DecodeStep, EventKind
from antiphon.core.request import RequestState, WaitReason
from antiphon.engine.backend import Backend
from antiphon.engine.decoder import Decoder
from antiphon.engine.disk_cache import DiskCache
from antiphon.engine.disk_tier import DiskTier
from antiphon.engine.interruption import Interruption
from antiphon.engine.job import Job
from antiphon.engine.journal import Journal
from antiphon.engine.memory import Memory
from antiphon.engine.plan import Plan
from antiphon.engine.roster import Roster, problem_of
from antiphon.engine.slots import Slots
from antiphon.engine.tokens import common_length
from antiphon.engine.trailing import hold_back
from antiphon.engine.work import Work

# A shorter prefix is not worth a checkpoint, or a mention.
_NOTABLE_PREFIX = 48
_DECODE_FAILED = Problem(
    "llama.cpp could not compute this step, most likely for lack of memory.",
    "Try again, or load the model with a smaller pool or fewer GPU layers.",
    Fix.LOAD_OPTIONS,
)


class Pool:
    def __init__(
        self,
        model: Path,
        backend: Backend,
        fingerprint: str,
        checkpoint_bytes: int,
        cache: DiskCache,
        kept_warm: Set[str],
        clock: Callable[[], float],
    ) -> None:
        self.model = model
        self.journal = Journal(model, clock)
        self.memory = Memory(backend, checkpoint_bytes)
        self.disk = DiskTier(cache, fingerprint, self.memory, self.journal)
        self.slots = Slots(self.memory, kept_warm, self.disk.spill, self.journal)
        self.roster = Roster(backend, self.slots, self.memory.ledger, self.journal)
        self.decoder = Decoder(model, backend, self.memory, clock)
        self._backend = backend
        self._clock = clock

    def step(self, interruption: Interruption | None) -> DecodeStep | None:
        """Admit, reuse, plan, make room, decode, apply. None if nothing was decoded."""
        self.roster.expire(self._clock())
        while job := self.roster.admit_next(self._clock()):
            self.place(job, self.roster.protected)
        memory = self.memory
        held = hold_back(self.roster.running, memory.shape.window if memory.copies_windows else 0)
        for job in self.roster.running:
            if error := job.tiles.error:
                self.roster.end(job, StopReason.FAILED, self._clock(), problem_of(error))
            elif job.state is RequestState.PREFILLING and job not in held:
                self.catch_up(job, self.roster.protected)
        may_draft = True
        while (plan := self._plan(held, interruption)).tokens:
            if sum(plan.tokens.values()) > self.memory.ledger.free:
                self._make_room(plan, ledger_is_short=True)
                continue
            drafts = self.decoder.draft(plan) if may_draft else {}
            result, step = self.decoder.decode(plan, drafts)
            if result is DecodeResult.INTERRUPTED:
                return None
            if result is not DecodeResult.NO_ROOM:
                return self._apply(plan, drafts, result, step)
            if not drafts:
                self._make_room(plan, ledger_is_short=False)
            may_draft = False
        return None

    def place(self, work: Work, protected: Set[str]) -> None:
        """Gives work that has just got its slot all that is resident, and asks the disk."""
        if not self.memory.rewinds_freely:
            # Where two prompts part, the other or a third will want to start.
            others = [job.tokens for job in self.roster.jobs if job is not work]
            for tokens in [*others, *(slot.tokens for slot in self.slots)]:
                if (common := common_length(tokens, work.tokens)) >= _NOTABLE_PREFIX:
                    work.branch_points.add(min(common, work.reuse_limit))
        self.catch_up(work, protected)
        self.disk.start_restore(work, self.slots, protected)

    def catch_up(self, work: Work, protected: Set[str]) -> None:
        self.disk.finish_restore(work, self.slots, protected)
        slot, held = work.leased, work.leased.tokens
        source = self.memory.catch_up(slot, work.tokens, work.reuse_limit, self.slots.others(slot))
        if source is not slot:
            work.shared = source.owner, work.computed
            self.journal.shared_tokens += max(0, work.computed - common_length(held, work.tokens))

    def evict(self, owner: str) -> None:
        slot = self.slots.get(owner)
        if slot and not any(job.slot is slot for job in self.roster.running):
            self.slots.evict(slot, EventKind.EVICTED)
            self.roster.room_changed()

    def release(self, owner: str, *, save: bool) -> None:
        self.roster.cancel_owner(owner, self._clock())
        if slot := self.slots.get(owner):
            if save:
                self.disk.spill(slot)
            self.slots.drop(slot)
            self.roster.room_changed()

    def abandon(self, error: Exception) -> None:
        """After a fault in the engine itself, no KV can be trusted."""
        for job in list(self.roster.jobs):
            self.roster.end(job, StopReason.FAILED, self._clock(), problem_of(error))
        for slot in self.slots:
            self.slots.drop(slot)

    def close(self) -> None:
        try:
            for job in list(self.roster.jobs):
                self.roster.end(job, StopReason.CANCELLED, self._clock())
            for slot in self.slots.idle(frozenset()):
                self.disk.spill(slot, wait_for_disk=True)
        finally:
            self._backend.close()

    def _plan(self, held: Set[Job], interruption: Interruption | None) -> Plan[Job]:
        running = self.roster.running
        streaming = [job for job in running if job.is_streaming]
        prefilling = [job for job in running if not job.is_streaming and job not in held]
        ready = [job for job in prefilling if not job.restore]
        if len(ready) < len(prefilling):
            interruption = None  # A restore that ends would have to wait for the long step.
        plan = self.decoder.plan(streaming, ready, self.memory.shape.batch_tokens, interruption)
        for job in prefilling:
            following = WaitReason.SHARED_PREFIX if job in plan.followers else None
            encoding = WaitReason.ENCODING_PICTURE if job.tiles.is_waiting else None
            job.waiting_for = WaitReason.RESTORING if job.restore else encoding or following
        return plan

    def _make_room(self, plan: Plan[Job], *, ledger_is_short: bool) -> None:
        """If only llama.cpp is short, it is of window cells, which the ledger does not count."""
        running, any_slot = self.roster.running, not ledger_is_short
        needy = max(plan.tokens, key=plan.tokens.__getitem__).owner
        if self.slots.evict_one(self.roster.protected, needy, even_if_all_shared=any_slot):
            return
        if len(running) > 1:
            self.roster.pause(running[-1], running[0].owner, self._clock())
        elif not self.slots.evict_one({needy}, needy, even_if_all_shared=any_slot):
            self.roster.end(running[0], StopReason.LENGTH, self._clock())

    def _apply(
        self, plan: Plan[Job], drafts: dict[Job, list[int]], result: DecodeResult, step: DecodeStep
    ) -> DecodeStep:
        now, shares = self._clock(), []
        for job, share in zip(plan.tokens, step.shares, strict=True):
            if result is DecodeResult.FAILED:
                self.roster.end(job, StopReason.FAILED, now, _DECODE_FAILED)
                continue
            job.leased.last_used_at, job.leased.unsaved = now, job.request.may_reach_disk
            job.count_prefill(share.prefill_tokens)
            decoded = job.computed
            if not job.gap:
                self._generate(job, drafts.get(job, []), now)
            shares.append(replace(share, accepted_tokens=job.computed - decoded))
        return replace(step, shares=tuple(shares))

    def _generate(self, job: Job, draft: list[int], now: float) -> None:
        """Samples row by row, for as long as the sampler happens to pick the guessed token."""
        if job.shared and job.shared[1] >= _NOTABLE_PREFIX:
            self.journal.note(EventKind.SHARED, job.owner, job.shared[1], job.shared[0])
        job.shared, problem = None, None
        try:
            for index, guess in enumerate([*draft, None]):
                reason = self._sample(job, index, now)
                if reason or job.tokens[-1] != guess:
                    break
                self.memory.record(job.leased, job.tokens[-1:])
        except Exception as error:
            reason, problem = StopReason.FAILED, problem_of(error)
        if draft:
            self.memory.undo_draft(job.leased)
        if reason:
            if self.decoder.drafter:
                self.decoder.drafter.remember(job.guesser.reply)
            self.roster.end(job, reason, now, problem)
        elif not job.is_streaming:
            job.move_to(RequestState.GENERATING, now)

    def _sample(self, job: Job, index: int, now: float) -> StopReason | None:
        backend, sequence_id = self._backend, job.leased.id
        token = backend.sample(job.sampler, sequence_id, index)
        if token in backend.end_tokens:
            return StopReason.END_OF_TURN
        if (alternatives := job.request.alternatives) is not None:
            job.new_odds.append(backend.odds(sequence_id, index, token, alternatives))
        reason = job.append(token, backend.piece(token), now)
        is_full = len(job.tokens) >= self.memory.shape.chat_tokens
        return reason or (StopReason.LENGTH if is_full else None)
