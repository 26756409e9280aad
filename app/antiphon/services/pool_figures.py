"""The sums that the dashboard shows and the API's metrics carry."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Self

from antiphon.core.chat import StopReason
from antiphon.core.model import MemoryFamily
from antiphon.core.report import EventKind, PoolSnapshot, StepReport
from antiphon.core.request import RequestState

RUNNING = (RequestState.PREFILLING, RequestState.GENERATING)
QUEUED = (RequestState.PENDING, RequestState.PAUSED)


@dataclass(frozen=True, slots=True)
class PoolFigures:
    cells: int
    used_cells: int
    shared_cells: int
    # How many more the same sequences would take if each had its own copy.
    spared_cells: int
    allocated_bytes: int
    used_bytes: int
    ids: int
    held_ids: int
    running: int
    queued: int

    @classmethod
    def of(cls, pool: PoolSnapshot) -> Self:
        shape = pool.shape
        return cls(
            cells=0 if shape.family is MemoryFamily.RECURRENT else shape.cells,
            used_cells=pool.used_cells,
            shared_cells=sum(group.cells for group in pool.groups if len(group.owners) > 1),
            spared_cells=sum(group.cells * (len(group.owners) - 1) for group in pool.groups),
            allocated_bytes=shape.cells * shape.bytes_per_cell,
            used_bytes=pool.used_cells * shape.bytes_per_cell,
            ids=shape.sequences,
            held_ids=sum(sequence.sequence_id is not None for sequence in pool.sequences),
            running=sum(sequence.state in RUNNING for sequence in pool.sequences),
            queued=sum(sequence.state in QUEUED for sequence in pool.sequences),
        )

    @property
    def use(self) -> float | None:
        return part_of(self.used_cells, self.cells)


@dataclass(slots=True)
class Totals:
    """Since the start, over all models."""

    steps: int = 0
    decode_s: float = 0.0
    prefilled_tokens: int = 0
    generated_tokens: int = 0
    draft_tokens: int = 0
    accepted_tokens: int = 0
    shared_tokens: int = 0
    restored_tokens: int = 0
    # Of the requests that have ended after a first token.
    prompt_tokens: int = 0
    reused_tokens: int = 0
    ends: Counter[StopReason] = field(default_factory=Counter)
    events: Counter[EventKind] = field(default_factory=Counter)

    @property
    def hit_rate(self) -> float | None:
        return part_of(self.reused_tokens, self.prompt_tokens)

    @property
    def acceptance(self) -> float | None:
        return part_of(self.accepted_tokens, self.draft_tokens)

    def add(self, report: StepReport) -> None:
        for step in report.steps:
            self.steps += 1
            self.decode_s += step.duration_s
            for share in step.shares:
                self.prefilled_tokens += share.prefill_tokens
                self.draft_tokens += share.draft_tokens
                self.accepted_tokens += share.accepted_tokens
        for update in report.updates:
            self.generated_tokens += len(update.tokens)
            if update.stop_reason:
                self.ends[update.stop_reason] += 1
            if update.stop_reason and update.stats.generated_tokens:
                self.prompt_tokens += update.stats.prompt_tokens
                self.reused_tokens += update.stats.reused_tokens
        for event in report.events:
            self.events[event.kind] += 1

    def add_savings(self, pool: PoolSnapshot, before: PoolSnapshot | None) -> None:
        self.shared_tokens += pool.shared_tokens - (before.shared_tokens if before else 0)
        self.restored_tokens += pool.restored_tokens - (before.restored_tokens if before else 0)


def part_of(part: int, whole: int) -> float | None:
    return part / whole if whole else None
