"""Plans and runs one decode call, records what it stored, and learns what steps cost."""

from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager, nullcontext
from dataclasses import replace
from pathlib import Path

from antiphon.core.batch import DRAFT_ROWS, KERNEL_ROWS, DecodeResult, Run, TileRun
from antiphon.core.report import DecodeStep, StepShare
from antiphon.engine.backend import Backend
from antiphon.engine.drafts import Drafter
from antiphon.engine.interruption import Interruption
from antiphon.engine.job import Job
from antiphon.engine.memory import Memory
from antiphon.engine.pace import Pace
from antiphon.engine.plan import Plan, W, plan_step
from antiphon.engine.work import Work


class Decoder:
    def __init__(
        self, model: Path, backend: Backend, memory: Memory, clock: Callable[[], float]
    ) -> None:
        self.pace = Pace()
        self.drafter = Drafter() if memory.undoes_drafts else None
        self._model = model
        self._backend = backend
        self._memory = memory
        self._clock = clock
        self._step_number = 1
        self._interruption: Interruption | None = None

    def plan(
        self,
        streaming: list[W],
        prefilling: list[W],
        most_tokens: int,
        interruption: Interruption | None = None,
    ) -> Plan[W]:
        """With an interruption, nothing but these is waiting for the step to end."""
        rows = min(most_tokens, self._memory.shape.batch_tokens) - len(streaming)
        for work in prefilling:
            work.tiles.move_to(work.computed)
        self._interruption, chunk = None, self.pace.chunk_tokens(len(streaming))
        if interruption and prefilling and not streaming and self._can_undo(prefilling):
            # The step after a request is short and runs to its end, so prefill always gets on.
            if interruption.quiet_steps:
                self._interruption = interruption
                chunk = self.pace.interruptible_tokens(interruption.quiet_steps)
            interruption.quiet_steps += 1
        return plan_step(
            streaming,
            prefilling,
            prefill_budget=min(chunk, rows),
            step_number=self._step_number,
            stop_at_branches=not self._memory.rewinds_freely,
        )

    def draft(self, plan: Plan[Job]) -> dict[Job, list[int]]:
        """Guesses take only rows and cells that nothing certain has a use for."""
        if self.drafter is None or not all(job.is_streaming for job in plan.tokens):
            return {}
        shape, rows = self._memory.shape, len(plan.tokens)
        spare = min(DRAFT_ROWS, shape.batch_tokens - rows, self._memory.ledger.free - rows)
        room = {job.guesser: job.tokens_left(shape.chat_tokens) - 1 for job in plan.tokens}
        drafts = self.drafter.choose(room, spare)
        return {job: drafts[job.guesser] for job in plan.tokens if job.guesser in drafts}

    def decode(
        self, plan: Plan[W], drafts: Mapping[W, list[int]]
    ) -> tuple[DecodeResult, DecodeStep]:
        """Draft tokens are left in the context unrecorded, for the caller to accept or undo."""
        runs = [_run(work, count, drafts.get(work, [])) for work, count in plan.tokens.items()]
        tile = _tile_run(plan)
        if not tile and not all(work.is_streaming for work in plan.tokens):
            runs = self._filled(runs)
        shares = tuple(
            _share(work, count, len(drafts.get(work, []))) for work, count in plan.tokens.items()
        )
        started_at = self._clock()
        with self._interruptible(sum(plan.tokens.values())):
            result = self._backend.decode_tile(tile) if tile else self._backend.decode(runs)
        step = DecodeStep(self._model, started_at, self._clock() - started_at, shares)
        if result is DecodeResult.DONE:
            self._learn(runs, step)
            self._record(plan)
        elif result is DecodeResult.FAILED:
            for work in plan.tokens:
                self._memory.clear(work.leased)
        return result, step

    def _filled(self, runs: list[Run]) -> list[Run]:
        """Deep in a chat, 50 tokens take nearly twice as long as 64."""
        memory, rows = self._memory, sum(len(run.tokens) for run in runs)
        if not (self.drafter and self._backend.has_fast_kernel and memory.rewinds_freely):
            return runs
        # Runs of equal length would each go through the slow kernel by themselves.
        *others, longest = sorted(runs, key=lambda run: len(run.tokens))
        filler = KERNEL_ROWS - rows
        room = memory.shape.chat_tokens - longest.position - len(longest.tokens)
        cells = memory.ledger.cells_held_by({run.sequence_id for run in runs})
        if filler <= min(room, memory.ledger.free - rows) and (
            self.drafter.costs.gains_from_filling(rows, _depth(runs), cells)
        ):
            return [*others, replace(longest, filler_rows=filler)]
        return runs

    def _can_undo(self, prefilling: list[W]) -> bool:
        is_all_text = not any(work.tiles.at(work.computed) for work in prefilling)
        return is_all_text and self._memory.undoes_drafts and self._backend.can_be_stopped

    def _interruptible(self, rows: int) -> AbstractContextManager[None]:
        if self._interruption is None:
            return nullcontext()
        self._interruption.expect_end(rows * (self.pace.seconds_per_token or 0))
        return self._backend.stopped_by(self._interruption.flag)

    def _record(self, plan: Plan[W]) -> None:
        self._step_number += 1
        for work in (*plan.branches, *plan.followers):
            work.steps_passed_over = 0 if work in plan.tokens else work.steps_passed_over + 1
        for work, count in plan.tokens.items():
            self._memory.record(work.leased, work.tokens[work.computed : work.computed + count])
            if not self._memory.rewinds_freely and work.computed in plan.branches.get(work, ()):
                self._memory.checkpoint(work.leased)

    def _learn(self, runs: list[Run], step: DecodeStep) -> None:
        rows = sum(run.rows for run in runs)
        if prefill := sum(share.prefill_tokens for share in step.shares):
            self.pace.observe(prefill, rows, step.duration_s)
        elif self.drafter:
            self.drafter.costs.observe(rows, _depth(runs), step.duration_s)


def _run(work: Work, count: int, draft: list[int]) -> Run:
    slot, start, end = work.leased, work.computed, work.computed + count
    logit_rows = 1 + len(draft) if end > work.reuse_limit else 0
    return Run(slot.id, slot.position(start), work.tokens[start:end] + draft, logit_rows)


def _depth(runs: list[Run]) -> int:
    return sum(run.position * len(run.tokens) for run in runs)


def _tile_run(plan: Plan[W]) -> TileRun | None:
    work, count = next(iter(plan.tokens.items()))
    if not ((found := work.tiles.at(work.computed)) and (embeddings := work.tiles.embeddings)):
        return None
    slot, start = work.leased, found[1]
    done = work.computed - start
    return TileRun(slot.id, slot.position(start), embeddings, done, done + count)


def _share(work: Work, count: int, drafted: int) -> StepShare:
    prefill, decode = (0, count) if work.is_streaming else (count, 0)
    return StepShare(work.owner, work.leased.id, prefill, decode, drafted)
