"""A bounded history of what the engine has reported."""

from collections import deque
from collections.abc import Collection
from pathlib import Path

from PySide6.QtCore import QObject, Signal, Slot

from antiphon.core.report import DecodeStep, PoolSnapshot, StepReport
from antiphon.core.request import RequestState
from antiphon.services.pool_figures import Totals

KEPT_STEPS = 256
KEPT_SPEEDS = 120
SPEED_SAMPLE_S = 0.5


class Telemetry(QObject):
    """Time stands still while the engine rests: a rest of any length is one zero in `speeds`."""

    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.pools: dict[Path, PoolSnapshot] = {}
        self.steps: deque[DecodeStep] = deque(maxlen=KEPT_STEPS)
        # Tokens generated a second, by all tabs together.
        self.speeds: deque[float] = deque(maxlen=KEPT_SPEEDS)
        self.totals = Totals()
        self._models: Collection[Path] = ()
        self._sample_start: float | None = None
        self._sample_tokens = 0

    @property
    def speed(self) -> float:
        return self.speeds[-1] if self.speeds else 0.0

    @Slot(object)
    def record(self, report: StepReport) -> None:
        self.totals.add(report)
        for step in report.steps:
            self._count(step)
        # A pool's last snapshot may arrive after its model has gone.
        self.pools.update((pool.model, pool) for pool in report.pools if pool.model in self._models)
        if report.pools:
            self._rest_if_idle()
        if report.steps or report.pools:
            self.changed.emit()

    def follow_models(self, models: Collection[Path]) -> None:
        self._models = models
        self.pools = {model: pool for model, pool in self.pools.items() if model in models}
        self._rest_if_idle()
        self.changed.emit()

    def _count(self, step: DecodeStep) -> None:
        self.steps.append(step)
        tokens = sum(share.decode_tokens for share in step.shares)
        if self._sample_start is None:
            if not tokens:
                return
            self._sample_start = step.started_at
        self._sample_tokens += tokens
        end = step.started_at + step.duration_s
        if end - self._sample_start >= SPEED_SAMPLE_S:
            self.speeds.append(self._sample_tokens / (end - self._sample_start))
            self._sample_start, self._sample_tokens = end, 0

    def _rest_if_idle(self) -> None:
        states = {sequence.state for pool in self.pools.values() for sequence in pool.sequences}
        if RequestState.GENERATING not in states:
            self._sample_start, self._sample_tokens = None, 0
            if self.speed:
                self.speeds.append(0.0)


def process_memory_bytes() -> int:
    import psutil

    return psutil.Process().memory_info().rss
