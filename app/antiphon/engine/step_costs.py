"""What a decode of some rows costs on this machine, learned from the steps so far."""

from collections import deque
from statistics import median, median_low

from antiphon.core.batch import KERNEL_ROWS

_SAMPLES = 5
# A size that is not in use looks a little cheaper with each step, until it is tried again: one
# hiccup would otherwise rule it out for good. More samples slow that down.
_DOUBT_A_STEP = 0.01
_MOST_DOUBT = 0.5
_MOST_SURPRISE = 1.8
# One step in this many takes untried sizes to be cheap, as they are on a GPU or a large model.
_HOPEFUL_STEPS = 16
_HOPE = 0.3
_REFIT_STEPS = 16
_FAST_ATTENTION_SHARE = 0.45


class StepCosts:
    """A cost for each number of rows, plus a cost for each cell that the rows attend to.

    Heat and other programs slow all sizes alike. So a size is sampled only just after another,
    and the steps that repeat it measure the machine's load instead.
    """

    def __init__(self) -> None:
        self._samples: dict[int, deque[tuple[float, int]]] = {}
        self._bases: dict[int, float] = {}
        self._seen_at: dict[int, int] = {}
        self._slopes: deque[float] = deque(maxlen=64)
        self._loads = deque([1.0], maxlen=3)
        self._per_cell = 0.0
        self._steps = self._repeats = 0

    def observe(self, rows: int, depth: int, duration_s: float) -> None:
        """`depth` is the sum, over the rows, of their sequences' lengths."""
        depth = _weighted(rows, depth)
        self._repeats = self._repeats + 1 if self._seen_at.get(rows) == self._steps else 0
        self._steps += 1
        self._seen_at[rows] = self._steps
        cost = max(1e-6, duration_s) / median_low(self._loads)
        if self._bases and rows not in self._bases:
            cost = min(cost, _MOST_SURPRISE * (self._expected(rows) + self._per_cell * depth))
        samples = self._samples.setdefault(rows, deque(maxlen=_SAMPLES))
        earlier_cost, earlier_depth = samples[-1] if samples else (cost, depth)
        if is_elsewhere := abs(depth - earlier_depth) > 100 * rows:
            self._slopes.append((cost - earlier_cost) / (depth - earlier_depth))
        if self._repeats < 2 or is_elsewhere:
            samples.append((cost, depth))
            self._fit(rows)
        if len(samples) > 1 and not is_elsewhere:
            self._loads.append(max(1e-6, duration_s) / (self._bases[rows] + self._per_cell * depth))
        if self._steps % _REFIT_STEPS == 0:
            self._per_cell = max(0.0, median(self._slopes or [0.0]))
            for count in self._samples:
                self._fit(count)

    def has_tried(self, rows: int) -> bool:
        return rows in self._bases

    def relative(self, rows: int, depth: int) -> float:
        """Good for comparing one size with another."""
        depth = _weighted(rows, depth)
        if rows not in self._bases:
            return self._expected(rows) + self._per_cell * depth
        unused_steps = self._steps - self._seen_at[rows]
        doubt = min(_MOST_DOUBT, _DOUBT_A_STEP * unused_steps / len(self._samples[rows]) ** 3)
        return self._bases[rows] * (1 - doubt) + self._per_cell * depth

    def gains_from_filling(self, rows: int, depth: int, cells: int) -> bool:
        """Whether a step would be quicker with enough rows for the fast attention kernel.

        That kernel has every row attend to all `cells` that the step's sequences hold.
        """
        if rows >= KERNEL_ROWS or not self._bases:
            return False
        saved = self._per_cell * (depth - _weighted(KERNEL_ROWS, KERNEL_ROWS * cells))
        known = max(self._bases)
        more = (_usual_cost(KERNEL_ROWS) - _usual_cost(rows)) / _usual_cost(known)
        return saved > max(0, more) * self._bases[known]

    def _fit(self, rows: int) -> None:
        # Noise only ever adds time, so the lower middle is the truer figure.
        costs = [cost - self._per_cell * depth for cost, depth in self._samples[rows]]
        self._bases[rows] = max(1e-6, median_low(costs))

    def _expected(self, rows: int) -> float:
        """Scaled from the nearest known size, hopefully now and then."""
        if not self._bases:
            return _usual_cost(rows)
        nearest = min(self._bases, key=lambda count: abs(count - rows))
        ratio = _usual_cost(rows) / _usual_cost(nearest)
        is_hopeful = ratio > 1 and self._steps % _HOPEFUL_STEPS == 0
        return self._bases[nearest] * (1 + (ratio - 1) * _HOPE if is_hopeful else ratio)


def _weighted(rows: int, depth: int) -> int:
    return round(depth * _FAST_ATTENTION_SHARE) if rows >= KERNEL_ROWS else depth


def _usual_cost(rows: int) -> float:
    """Only a start: CPU kernels take rows in fours, and any left over one by one."""
    groups, single_rows = divmod(rows, 4)
    return (1.2 + 0.8 * groups if groups else 0.4) + 0.6 * single_rows
