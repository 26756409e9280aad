"""Lets another thread cut a long step short."""

from collections.abc import Callable

# A step that should end this soon is left to, since an interrupted one is computed again.
_NEARLY_DONE_S = 0.06


class Interruption:
    def __init__(self, clock: Callable[[], float]) -> None:
        self._clock = clock
        self._ends_at = float("-inf")
        # A C string, which llama.cpp reads as it computes. It stops once that is not empty.
        self.flag = bytearray(2)
        # Of prefill alone, since the last urgent command. Only the engine's thread counts.
        self.quiet_steps = 0

    def request(self) -> None:
        if abs(self._ends_at - self._clock()) > _NEARLY_DONE_S:
            self.flag[0] = 1

    def expect_end(self, in_s: float) -> None:
        self._ends_at = self._clock() + in_s

    def reset(self) -> None:
        """Before the commands are read, so that a later one is never missed."""
        self._ends_at = float("-inf")
        self.flag[0] = 0
