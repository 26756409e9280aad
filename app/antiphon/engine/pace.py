"""Sizes prefill chunks by how long tokens have really been taking."""

# How long a step may keep streaming tabs, a Stop or a new prompt waiting.
_STEP_S = 0.2
# The CPU's fast attention kernel takes rows in tiles, so a whole tile is worth a longer step.
_TILE = 64
_LONGEST_STEP_S = 1.0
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
        """Streaming rows come out of the step, as one row too many costs a whole tile."""
        rows = self._step_rows()
        return max(rows - streaming_rows, rows // 2)

    def _step_rows(self) -> int:
        if self.seconds_per_token is None:
            return _FIRST_CHUNK
        if tiles := int(_STEP_S / self.seconds_per_token) // _TILE:
            return tiles * _TILE
        return max(_SMALLEST_CHUNK, min(_TILE, int(_LONGEST_STEP_S / self.seconds_per_token)))
