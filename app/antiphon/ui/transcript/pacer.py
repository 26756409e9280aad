"""One clock for all transcripts, so that together they stay within a time budget."""

from collections import deque
from collections.abc import Callable
from time import perf_counter
from weakref import WeakMethod

import shiboken6
from PySide6.QtCore import QCoreApplication, QObject, QTimer

from antiphon.ui.transcript.typesetter import Typesetter

# Rests between turns. A turn is long enough for eight panes, which the screen takes as one change.
_FRAME_MS = 30
_CATCHING_UP_MS = 5
_BUDGET_S = 0.008

# A QObject's method. It works until the deadline, and answers whether it needs another turn.
Step = Callable[[float], bool]


class Pacer(QObject):
    def __init__(self, application: QCoreApplication) -> None:
        super().__init__(application)
        self.typesetter = Typesetter(self)
        application.aboutToQuit.connect(self.typesetter.drop_waiting_work)
        self._waiting: deque[WeakMethod[Step]] = deque()
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self._tick)

    def request(self, step: Step) -> None:
        if (reference := WeakMethod(step)) not in self._waiting:
            self._waiting.append(reference)
        if not self._timer.isActive():
            self._timer.start(_FRAME_MS)

    def _tick(self) -> None:
        deadline = perf_counter() + _BUDGET_S
        for _ in range(len(self._waiting)):
            step = self._waiting.popleft()()
            unfinished = False
            if step and shiboken6.isValid(step.__self__):  # type: ignore[attr-defined]
                unfinished = step(deadline)
                if unfinished:
                    self.request(step)
            if self._waiting and perf_counter() > deadline:
                self._timer.start(_CATCHING_UP_MS if unfinished else _FRAME_MS)
                return


def application_pacer() -> Pacer:
    """The budget is the event loop's, so the pacer belongs to the application object."""
    application = QCoreApplication.instance()
    assert application
    return application.findChild(Pacer) or Pacer(application)
