"""How far a download is, and how fast it goes."""

import time
from collections import deque
from dataclasses import dataclass

from antiphon.core.progress import Progress, Stage, Watch

_REPORT_EVERY_S = 0.2
_SPEED_SAMPLES = 25


@dataclass(frozen=True, slots=True)
class Transferred(Progress):
    done_bytes: int = 0
    total_bytes: int = 0
    bytes_per_s: float = 0
    is_retrying: bool = False

    @property
    def seconds_left(self) -> float | None:
        return (self.total_bytes - self.done_bytes) / self.bytes_per_s if self.bytes_per_s else None


class Meter:
    """Bytes from an earlier run count towards the whole, but not towards the speed."""

    def __init__(self, total_bytes: int, done_bytes: int, watch: Watch) -> None:
        self._total, self._done, self._watch = total_bytes, done_bytes, watch
        self.is_retrying = False
        self._samples = deque([(time.monotonic(), done_bytes)], _SPEED_SAMPLES)

    def received(self, size: int) -> None:
        self._done += size
        self.is_retrying = False

    def tick(self) -> None:
        """Called whether or not bytes arrive, so that a stall shows as a falling speed."""
        now = time.monotonic()
        if now - self._samples[-1][0] >= _REPORT_EVERY_S:
            self._samples.append((now, self._done))
            then, done_then = self._samples[0]
            self.report((self._done - done_then) / (now - then))

    def lost(self, size: int) -> None:
        self._done -= size
        self._samples = deque([(time.monotonic(), self._done)], _SPEED_SAMPLES)

    def report(self, bytes_per_s: float = 0) -> None:
        share = self._done / self._total if self._total else 1.0
        self._watch.on_progress(
            Transferred(
                Stage.DOWNLOADING, share, self._done, self._total, bytes_per_s, self.is_retrying
            )
        )
