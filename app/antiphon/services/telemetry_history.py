"""The last minutes of work, as samples. A rest leaves a gap, and costs nothing."""

import math
from collections import deque
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from antiphon.core.report import StepReport

SAMPLE_S = 0.5
SPAN_S = 180
KEPT_SAMPLES = round(SPAN_S / SAMPLE_S)
KEPT_REQUESTS = 200


class Spread(NamedTuple):
    median: float
    p95: float


def spread_of(values: Iterable[float]) -> Spread | None:
    """By nearest rank, so both are times that something really took."""
    if not (ordered := sorted(values)):
        return None
    return Spread(*(ordered[math.ceil(len(ordered) * part) - 1] for part in (0.5, 0.95)))


@dataclass(frozen=True, slots=True)
class Sample:
    # On the monotonic clock.
    start: float
    end: float
    prefilled_per_s: float
    generated_per_s: float
    # Of this sample's steps.
    step_s: Spread | None
    # Of the last requests to end.
    wait_s: Spread | None
    request_s: Spread | None
    # From 0 to 1, for the pools that have cells.
    pool_use: Mapping[Path, float]
    queued: int
    process_bytes: int


class History:
    def __init__(self) -> None:
        self.samples: deque[Sample] = deque(maxlen=KEPT_SAMPLES)
        self._waits_s: deque[float] = deque(maxlen=KEPT_REQUESTS)
        self._requests_s: deque[float] = deque(maxlen=KEPT_REQUESTS)
        self._steps_s: list[float] = []
        self._prefilled = self._generated = 0
        self._start: float | None = None
        self._end = 0.0

    @property
    def is_due(self) -> bool:
        return self._start is not None and self._end - self._start >= SAMPLE_S

    @property
    def has_open_steps(self) -> bool:
        return bool(self._steps_s)

    def add(self, report: StepReport) -> None:
        for step in report.steps:
            if self._start is None:
                self._start = step.started_at
            self._end = step.started_at + step.duration_s
            self._steps_s.append(step.duration_s)
            self._prefilled += sum(share.prefill_tokens for share in step.shares)
        for update in report.updates:
            self._generated += len(update.tokens)
            if update.stop_reason:
                self._waits_s.append(update.waited_s)
                self._requests_s.append(update.elapsed_s)

    def rest(self) -> None:
        self._start = None

    def close_sample(
        self, pool_use: Mapping[Path, float], queued: int, process_bytes: int, now: float
    ) -> None:
        """With no step in it, a sample is the moment `now`: an eviction, a load, a stop."""
        start = end = max(now, self._end)
        if self._steps_s and self._start is not None:
            start, end, self._start = self._start, self._end, self._end
        elif (
            last := self.samples and self.samples[-1]
        ) and last.start == last.end > now - SAMPLE_S:
            start = end = self.samples.pop().end
        seconds = end - start or math.inf
        self.samples.append(
            Sample(
                start,
                end,
                self._prefilled / seconds,
                self._generated / seconds,
                spread_of(self._steps_s),
                spread_of(self._waits_s),
                spread_of(self._requests_s),
                pool_use,
                queued,
                process_bytes,
            )
        )
        self._steps_s, self._prefilled, self._generated = [], 0, 0

    def recent(self) -> list[Sample]:
        return [sample for sample in self.samples if sample.end > self.samples[-1].end - SPAN_S]
