"""How long work reports its progress and learns that it is cancelled."""

from collections.abc import Callable
from dataclasses import dataclass, field
from enum import StrEnum, auto
from threading import Event

from antiphon.core.errors import WorkCancelled


class Stage(StrEnum):
    DOWNLOADING = auto()
    CONVERTING = auto()
    QUANTIZING = auto()
    CHECKING = auto()
    LOADING = auto()
    READING = auto()
    WRITING = auto()


@dataclass(frozen=True, slots=True)
class Progress:
    stage: Stage
    fraction: float | None = None


@dataclass(frozen=True, slots=True)
class Watch:
    """Handed to blocking work by whoever waits for it, usually on another thread."""

    on_progress: Callable[[Progress], None] = lambda _progress: None
    cancelled: Event = field(default_factory=Event)

    def check(self) -> None:
        if self.cancelled.is_set():
            raise WorkCancelled

    def report(self, stage: Stage, fraction: float | None = None) -> None:
        self.check()
        self.on_progress(Progress(stage, fraction))
