"""A bounded history of what the engine has reported."""

import time
from collections import deque
from collections.abc import Callable, Mapping
from datetime import datetime
from pathlib import Path

from PySide6.QtCore import QObject, QTimer, Signal, Slot

from antiphon.core.model import ModelInfo
from antiphon.core.report import DecodeStep, PoolEvent, PoolSnapshot, SequenceStats, StepReport
from antiphon.services.pool_figures import PoolFigures, Totals
from antiphon.services.telemetry_history import History
from antiphon.services.telemetry_memory import ProcessMemory

KEPT_STEPS = 256
KEPT_EVENTS = 200
KEPT_OWNERS = 1000
_IDLE_MEMORY_MS = 5000


class Telemetry(QObject):
    changed = Signal()
    memory_sampled = Signal()

    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        super().__init__()
        self.models: Mapping[Path, ModelInfo] = {}
        self.pools: dict[Path, PoolSnapshot] = {}
        self.steps: deque[DecodeStep] = deque(maxlen=KEPT_STEPS)
        self.events: deque[PoolEvent] = deque(maxlen=KEPT_EVENTS)
        # The engine forgets an owner that it evicts. The least recently seen come first.
        self.last_seen: dict[str, SequenceStats] = {}
        self.history = History()
        self.totals = Totals()
        self.memory = ProcessMemory()
        self._clock = clock

    @property
    def speed(self) -> float:
        """Tokens generated a second, by all tabs together."""
        samples = self.history.samples
        return samples[-1].generated_per_s if samples else 0.0

    @property
    def disk_bytes(self) -> int | None:
        return max((pool.disk_bytes for pool in self.pools.values()), default=None)

    @property
    def used_window_bytes(self) -> int | None:
        """Unknown if any window cache's is."""
        used = [pool.used_window_bytes for pool in self.pools.values() if pool.shape.window_cells]
        return None if None in used else sum(filter(None, used))

    def figures(self) -> dict[Path, PoolFigures]:
        return {model: PoolFigures.of(pool) for model, pool in self.pools.items()}

    def watch_memory(self) -> None:
        """For the average, since a window's memory moves while the engine rests too."""
        timer = QTimer(self, interval=_IDLE_MEMORY_MS)
        timer.timeout.connect(self._sample_memory)
        timer.start()

    @Slot(object)
    def record(self, report: StepReport) -> None:
        self.totals.add(report)
        self.history.add(report)
        self.steps += report.steps
        self.events += report.events
        for pool in report.pools:
            # A pool's last snapshot may arrive after its model has gone.
            if pool.model in self.models:
                self._keep(pool)
        if self.history.is_due:
            self._close_sample()
        if report.pools:
            self._rest_if_idle()
        if report.pools or report.events:
            self.changed.emit()

    def follow_models(self, models: Mapping[Path, ModelInfo]) -> None:
        self.models = models
        if self.pools.keys() - models.keys():
            self.pools = {model: pool for model, pool in self.pools.items() if model in models}
            self._rest_if_idle()
        self.changed.emit()

    def _keep(self, pool: PoolSnapshot) -> None:
        self.totals.add_savings(pool, self.pools.get(pool.model))
        self.pools[pool.model] = pool
        for sequence in pool.sequences:
            self.last_seen.pop(sequence.owner, None)
            self.last_seen[sequence.owner] = sequence
        while len(self.last_seen) > KEPT_OWNERS:
            del self.last_seen[next(iter(self.last_seen))]

    def _rest_if_idle(self) -> None:
        if not any(pool.is_working for pool in self.pools.values()):
            if self.history.has_open_steps:
                self._close_sample()
            self.history.rest()
            self._close_sample()

    def _close_sample(self) -> None:
        self.memory.sample()
        figures = self.figures()
        use = {model: each.use for model, each in figures.items() if each.use is not None}
        queued = sum(each.queued for each in figures.values())
        self.history.close_sample(use, queued, self.memory.now, self._clock())

    def _sample_memory(self) -> None:
        self.memory.sample()
        self.memory_sampled.emit()


def wall_time(moment: float) -> datetime:
    """For a time in a report."""
    return datetime.fromtimestamp(time.time() - time.monotonic() + moment).astimezone()
