"""Sizes prefill chunks by how long tokens have really been taking."""

from antiphon.core.batch import KERNEL_ROWS

# How long a step may keep streaming tabs, a Stop or a new prompt waiting.
_STEP_S = 0.2
# Reaching the fast attention kernel is worth a longer step.
_LONGEST_STEP_S = 1.0
# Progress shows between steps, and an interrupted step is lost.
_INTERRUPTIBLE_STEP_S = 6.0
_FIRST_CHUNK = 32
_SMALLEST_CHUNK = 8
_SMOOTHING = 0.4


class Pace:
    def __init__(self) -> None:
        self.seconds_per_token: float | None = None

    def observe(self, prefill_tokens: int, all_tokens: int, duration_s: float) -> None:
        # Fewer tokens than this measure the pass over the weights, and not the tokens.
        if prefill_tokens >= min(_FIRST_CHUNK, self._step_rows()) // 2 and duration_s > 0:
            latest = duration_s / all_tokens
            before = self.seconds_per_token or latest
            self.seconds_per_token = before + _SMOOTHING * (latest - before)

    def chunk_tokens(self, streaming_rows: int) -> int:
        """Streaming rows come out of the step, as one row too many costs another pass."""
        rows = self._step_rows()
        return max(rows - streaming_rows, rows // 2)

    def interruptible_tokens(self, quiet_steps: int) -> int:
        """Long chunks are quicker. They double while nothing else asks for the engine."""
        rows = self._step_rows()
        if self.seconds_per_token is None:
            return rows
        most = int(_INTERRUPTIBLE_STEP_S / self.seconds_per_token)
        return max(1, min(rows << min(quiet_steps, 8), most) // KERNEL_ROWS) * KERNEL_ROWS

    def _step_rows(self) -> int:
        if self.seconds_per_token is None:
            return _FIRST_CHUNK
        if passes := int(_STEP_S / self.seconds_per_token) // KERNEL_ROWS:
            return passes * KERNEL_ROWS
        return max(_SMALLEST_CHUNK, min(KERNEL_ROWS, int(_LONGEST_STEP_S / self.seconds_per_token)))
