"""How long a decode of some rows takes on this machine, learned from the steps so far."""

from collections import deque
from statistics import median

_SAMPLES = 7
# One step in this many takes untried sizes to be cheap, as they are on a GPU or a large model.
_HOPEFUL_STEPS = 32
_HOPE = 0.3
# After this many steps a size counts as untried again, in case it was measured at a bad moment.
_STALE_STEPS = 1000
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
        """An untried size is scaled from the nearest tried one, hopefully now and then."""
        if rows in self._base_s:
            return self._base_s[rows]
        if not self._base_s:
            return _usual_cost(rows)
        nearest = min(self._base_s, key=lambda count: abs(count - rows))
        ratio = _usual_cost(rows) / _usual_cost(nearest)
        is_hopeful = ratio > 1 and self._steps % _HOPEFUL_STEPS == 0
        return self._base_s[nearest] * (1 + (ratio - 1) * _HOPE if is_hopeful else ratio)


def _usual_cost(rows: int) -> float:
    """Only a start: CPU kernels take rows in fours, and any left over one by one."""
    groups, single_rows = divmod(rows, 4)
    return (1.4 + 0.7 * groups if groups else 0.4) + 0.6 * single_rows
