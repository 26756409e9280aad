"""Highlighting, formulas and long parses, done in a process that can be killed."""

import logging
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from functools import lru_cache, partial
from threading import Event
from typing import TypeVar

from PySide6.QtCore import QObject, QTimer

from antiphon.core.child import ChildProcess
from antiphon.markup.formula import typeset

T = TypeVar("T")

log = logging.getLogger(__name__)

_TIMEOUT_S = 5
_IDLE_MS = 60_000


class Typesetter(QObject):
    """A thread would not do: it would hold the GIL, and a stuck regex cannot be interrupted."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._child = ChildProcess()
        self._thread = ThreadPoolExecutor(1, "typesetter")
        self._dropped = Event()
        self._idle = QTimer(self, singleShot=True, interval=_IDLE_MS)
        self._idle.timeout.connect(self._give_memory_back)
        self.formula = lru_cache(512)(partial(self.submit, typeset))

    def submit(self, function: Callable[..., T], *arguments: object) -> Future[T | None]:
        """The result is None if the work failed or took too long."""
        self._idle.start()
        return self._thread.submit(self._call, self._dropped, function, *arguments)

    def drop_waiting_work(self) -> None:
        """Python would otherwise finish it all before it exits."""
        self._dropped.set()
        self._dropped = Event()
        self.formula.cache_clear()
        self._give_memory_back()

    def _give_memory_back(self) -> None:
        self._thread.submit(self._child.close)

    def _call(self, dropped: Event, function: Callable[..., T], *arguments: object) -> T | None:
        if dropped.is_set():
            return None
        try:
            return self._child.call(function, *arguments, timeout_s=_TIMEOUT_S)
        except Exception as error:
            log.info("%s gave up: %s", function.__name__, error)
            return None
