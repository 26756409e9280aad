"""Hands streaming text on in fewer, larger pieces when many replies stream at once."""

from collections.abc import Callable, Iterable
from dataclasses import replace

from PySide6.QtCore import QObject, QTimer

from antiphon.core.report import RequestUpdate
from antiphon.core.request import RequestState

# Where the engine uses every core, it loses all the time that the window spends on updates.
_FOR_EACH_REPLY_MS = 30
_LONGEST_MS = 250


class UpdateGatherer(QObject):
    """A first token, a change of state and an end are never held back."""

    def __init__(self, deliver: Callable[[RequestUpdate], None]) -> None:
        super().__init__()
        self._deliver = deliver
        self._held: dict[str, list[RequestUpdate]] = {}
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self._release_all)

    def add(self, updates: Iterable[RequestUpdate]) -> None:
        for update in updates:
            request_id = update.request_id
            if update.state is not RequestState.GENERATING:
                self._deliver(_joined([*self._held.pop(request_id, ()), update]))
            elif request_id in self._held:
                self._held[request_id].append(update)
            else:
                self._held[request_id] = []
                self._deliver(update)
        if any(self._held.values()) and not self._timer.isActive():
            self._timer.start(min(_LONGEST_MS, _FOR_EACH_REPLY_MS * len(self._held)))

    def _release_all(self) -> None:
        for request_id, updates in list(self._held.items()):
            if updates:
                self._held[request_id] = []
                self._deliver(_joined(updates))


def _joined(updates: list[RequestUpdate]) -> RequestUpdate:
    return replace(
        updates[-1],
        text="".join(update.text for update in updates),
        tokens=tuple(token for update in updates for token in update.tokens),
        odds=tuple(odds for update in updates for odds in update.odds),
    )
