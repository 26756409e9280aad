"""What happened in a pool since the last report."""

from collections.abc import Callable
from pathlib import Path

from antiphon.core.report import EventKind, PoolEvent


class Journal:
    def __init__(self, model: Path, clock: Callable[[], float]) -> None:
        # Tokens that needed no decode.
        self.shared_tokens = self.restored_tokens = 0
        self._model = model
        self._clock = clock
        self._events: list[PoolEvent] = []

    def note(
        self,
        kind: EventKind,
        owner: str,
        cells: int,
        other: str | None = None,
        to_disk: bool = False,
    ) -> None:
        self._events.append(
            PoolEvent(self._model, self._clock(), kind, owner, cells, other, to_disk)
        )

    def take(self) -> list[PoolEvent]:
        events, self._events = self._events, []
        return events
