"""The sums that the dashboard shows and the API's metrics carry."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Self

from antiphon.core.chat import StopReason
from antiphon.core.report import EventKind, PoolSnapshot, StepReport


@dataclass(frozen=True, slots=True)
class PoolFigures:
    cells: int
    used_cells: int
    shared_cells: int
    allocated_bytes: int
    used_bytes: int
    ids: int
    held_ids: int

    @classmethod
    def of(cls, pool: PoolSnapshot) -> Self:
        shape = pool.shape
        return cls(
            cells=shape.cells,
            used_cells=pool.used_cells,
            shared_cells=sum(group.cells for group in pool.groups if len(group.owners) > 1),
            allocated_bytes=shape.cells * shape.bytes_per_cell,
            used_bytes=pool.used_cells * shape.bytes_per_cell,
            ids=shape.sequences,
            held_ids=sum(sequence.sequence_id is not None for sequence in pool.sequences),
        )


@dataclass(slots=True)
class Totals:
    """Since the start, over all models."""

    steps: int = 0
    decode_s: float = 0.0
    prefilled_tokens: int = 0
    reused_tokens: int = 0
    generated_tokens: int = 0
    ends: Counter[StopReason] = field(default_factory=Counter)
    events: Counter[EventKind] = field(default_factory=Counter)

    def add(self, report: StepReport) -> None:
        for step in report.steps:
            self.steps += 1
            self.decode_s += step.duration_s
            self.prefilled_tokens += sum(share.prefill_tokens for share in step.shares)
        for update in report.updates:
            self.generated_tokens += len(update.tokens)
            if update.stop_reason:
                self.ends[update.stop_reason] += 1
                self.reused_tokens += update.stats.reused_tokens
        self.events.update(event.kind for event in report.events)
