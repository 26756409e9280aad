"""One model's context and everything that runs in it."""

from collections.abc import Callable, Set
from pathlib import Path

from antiphon.core.batch import DecodeResult, Run
from antiphon.core.chat import StopReason
from antiphon.core.errors import Fix, Problem
from antiphon.core.report import DecodeStep, StepShare
from antiphon.core.request import RequestState, WaitReason
from antiphon.engine.backend import Backend
from antiphon.engine.disk_cache import DiskCache
from antiphon.engine.disk_tier import DiskTier
from antiphon.engine.job import Job
from antiphon.engine.memory import Memory, Slot
from antiphon.engine.pace import Pace
from antiphon.engine.plan import Plan, W, plan_step
from antiphon.engine.roster import Roster, problem_of
from antiphon.engine.slots import Slots
from antiphon.engine.tokens import common_length
from antiphon.engine.work import Work

# Redoing fewer tokens than this is cheaper than keeping a checkpoint.
_WORTH_A_CHECKPOINT = 32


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
        self.memory = Memory(backend, checkpoint_bytes)
        self.disk = DiskTier(cache, fingerprint, self.memory)
        self.slots = Slots(self.memory, kept_warm, self.disk.spill)
        self.roster = Roster(backend, self.slots, self.memory.ledger)
        self.pace = Pace()
        self._backend = backend
        self._clock = clock
        self._step_number = 0

    def step(self) -> DecodeStep | None:
        """Admit, reuse, plan, make room, decode, apply. None if there was nothing to decode."""
        self.roster.expire(self._clock())
        while job := self.roster.admit_next(self._clock()):
            self.place(job, self.roster.protected)
        for job in self.roster.running:
            if job.state is RequestState.PREFILLING:
                self.catch_up(job, self.roster.protected)
        while (plan := self._plan()).tokens:
            if sum(plan.tokens.values()) > self.memory.ledger.free:
                self._make_room(ledger_is_short=True)
                continue
            result, step = self.decode(plan)
            if result is DecodeResult.NO_ROOM:
                self._make_room(ledger_is_short=False)
                continue
            for job, tokens in plan.tokens.items():
                self._apply(job, tokens, result)
            self._step_number += 1
            return step
        return None

    def place(self, work: Work, protected: Set[str]) -> None:
        """Gives work that has just got its slot all that is resident, and asks the disk."""
        resident = max(common_length(slot.tokens, work.tokens) for slot in self.slots)
        self.catch_up(work, protected)
        # Two prompts have now parted here, so a third probably will.
        if resident - work.computed >= _WORTH_A_CHECKPOINT:
            work.branch_points.add(min(resident, work.reuse_limit))
        self.disk.start_restore(work, self.slots, protected)

    def catch_up(self, work: Work, protected: Set[str]) -> None:
        self.disk.finish_restore(work, self.slots, protected)
        slot = _slot(work)
        self.memory.catch_up(slot, work.tokens, work.reuse_limit, self.slots.others(slot))

    def plan(self, streaming: list[W], prefilling: list[W], most_tokens: int) -> Plan[W]:
        rows = min(most_tokens, self.memory.shape.batch_tokens) - len(streaming)
        return plan_step(
            streaming,
            prefilling,
            prefill_budget=min(self.pace.chunk_tokens(), rows),
            step_number=self._step_number + 1,
            stop_at_branches=not self.memory.rewinds_freely,
        )

    def decode(self, plan: Plan[W]) -> tuple[DecodeResult, DecodeStep]:
        runs = {work: _run(work, tokens) for work, tokens in plan.tokens.items()}
        shares = tuple(_share(work, tokens) for work, tokens in plan.tokens.items())
        started_at = self._clock()
        result = self._backend.decode(list(runs.values()))
        step = DecodeStep(self.model, started_at, self._clock() - started_at, shares)
        for work, run in runs.items():
            if result is DecodeResult.FAILED:
                self.memory.clear(_slot(work))
            elif result is DecodeResult.DONE:
                self.memory.record(_slot(work), run.tokens)
                if not self.memory.rewinds_freely and work.computed in work.branch_points:
                    self.memory.checkpoint(_slot(work))
        if result is DecodeResult.DONE:
            prefill = sum(share.prefill_tokens for share in shares)
            self.pace.observe(prefill, sum(plan.tokens.values()), step.duration_s)
        return result, step

    def release(self, owner: str, *, save: bool) -> None:
        self.roster.cancel_owner(owner, self._clock())
        if slot := self.slots.get(owner):
            (self.slots.evict if save else self.slots.drop)(slot)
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

    def _plan(self) -> Plan[Job]:
        running = self.roster.running
        streaming = [job for job in running if job.state is RequestState.GENERATING]
        prefilling = [job for job in running if job.state is RequestState.PREFILLING]
        ready = [job for job in prefilling if not job.restore]
        plan = self.plan(streaming, ready, self.memory.shape.batch_tokens)
        for job in prefilling:
            following = WaitReason.SHARED_PREFIX if job in plan.followers else None
            job.waiting_for = WaitReason.RESTORING if job.restore else following
        return plan

    def _make_room(self, *, ledger_is_short: bool) -> None:
        """If only llama.cpp is short, it is of window cells, which the ledger does not count."""
        running, any_slot = self.roster.running, not ledger_is_short
        if self.slots.evict_one(self.roster.protected, even_if_all_shared=any_slot):
            return
        if len(running) > 1:
            self.roster.pause(running[-1], self._clock())
        elif not self.slots.evict_one({running[0].owner}, even_if_all_shared=any_slot):
            self.roster.end(running[0], StopReason.LENGTH, self._clock())

    def _apply(self, job: Job, tokens: int, result: DecodeResult) -> None:
        now, slot = self._clock(), _slot(job)
        if result is DecodeResult.FAILED:
            problem = Problem(
                "llama.cpp could not compute this step, most likely for lack of memory.",
                "Try again, or load the model with a smaller pool or fewer GPU layers.",
                Fix.LOAD_OPTIONS,
            )
            self.roster.end(job, StopReason.FAILED, now, problem)
            return
        slot.last_used_at, slot.unsaved = now, job.request.may_reach_disk
        job.count_prefill(tokens)
        if job.gap:
            return
        try:
            reason = self._sample(job, now)
        except Exception as error:
            self.roster.end(job, StopReason.FAILED, now, problem_of(error))
            return
        if reason:
            self.roster.end(job, reason, now)
        elif job.state is RequestState.PREFILLING:
            job.move_to(RequestState.GENERATING, now)

    def _sample(self, job: Job, now: float) -> StopReason | None:
        token = self._backend.sample(job.sampler, _slot(job).id)
        if token in self._backend.end_tokens:
            return StopReason.END_OF_TURN
        reason = job.append(token, self._backend.piece(token), now)
        is_full = len(job.tokens) >= self.memory.shape.chat_tokens
        return reason or (StopReason.LENGTH if is_full else None)


def _slot(work: Work) -> Slot:
    if work.slot is None:
        raise RuntimeError(f"{work.owner} holds no sequence ID")
    return work.slot


def _run(work: Work, tokens: int) -> Run:
    start, end = work.computed, work.computed + tokens
    return Run(_slot(work).id, start, work.tokens[start:end], wants_logits=end > work.reuse_limit)


def _share(work: Work, tokens: int) -> StepShare:
    streams = isinstance(work, Job) and work.state is RequestState.GENERATING
    return StepShare(work.owner, _slot(work).id, 0 if streams else tokens, tokens if streams else 0)
