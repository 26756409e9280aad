"""How long a decode of some rows takes on this machine, learned from the steps so far."""

from collections import deque
from statistics import median

_SAMPLES = 7
# What each further row is taken to add, as a part of the nearest known step's time for one.
_UNTRIED_ROW = 0.6
# After this many steps a size counts as untried again, in case it was measured at a bad moment.
_STALE_STEPS = 600
_REFIT_STEPS = 16


class StepCosts:
    """A time for each number of rows, plus a time for each cell that the rows attend to."""

    def __init__(self) -> None:
        self._samples: dict[int, deque[tuple[float, int]]] = {}
        self._seen_at: dict[int, int] = {}
        self._base_s: dict[int, float] = {}
        self._slopes: deque[float] = deque(maxlen=64)
        self._cell_s = 0.0
        self._steps = 0

    def observe(self, rows: int, depth: int, duration_s: float) -> None:
        """`depth` is the sum, over the rows, of their sequences' lengths."""
        self._steps += 1
        samples = self._samples.setdefault(rows, deque(maxlen=_SAMPLES))
        for earlier_s, earlier_depth in list(samples)[-1:]:
            if abs(depth - earlier_depth) > 100 * rows:
                self._slopes.append((duration_s - earlier_s) / (depth - earlier_depth))
        samples.append((duration_s, depth))
        self._seen_at[rows] = self._steps
        if self._steps % _REFIT_STEPS == 0:
            self._cell_s = max(0.0, median(self._slopes or [0.0]))
            for stale in [n for n, at in self._seen_at.items() if self._steps - at > _STALE_STEPS]:
                del self._samples[stale], self._seen_at[stale], self._base_s[stale]
        for count in self._samples if self._steps % _REFIT_STEPS == 0 else [rows]:
            # Noise only ever adds time, so the lower middle is the truer figure.
            times = sorted(s - self._cell_s * at for s, at in self._samples[count])
            self._base_s[count] = max(1e-6, times[(len(times) - 1) // 3])

    def seconds(self, rows: int, depth: int) -> float:
        return self._base(rows) + self._cell_s * depth

    def _base(self, rows: int) -> float:
        """Hopeful about untried sizes, so that each gets tried once it might pay."""
        if rows in self._base_s:
            return self._base_s[rows]
        below = max((count for count in self._base_s if count < rows), default=0)
        if not below:
            return min(self._base_s.values(), default=1.0) * rows / min(self._base_s, default=1)
        per_row = min(seconds / count for count, seconds in self._base_s.items())
        hope = _UNTRIED_ROW if len(self._base_s) > 1 else _UNTRIED_ROW / 2
        return 0.95 * self._base_s[below] + (rows - below - 1) * per_row * hope
