"""Bringing exceptions that nothing caught from the log, on any thread, to the window."""

import asyncio
import logging
from collections.abc import Iterator
from contextlib import contextmanager

from antiphon.cli.logs import safe_text
from antiphon.core.errors import AntiphonError, WorkCancelled
from antiphon.ui.about import versions
from antiphon.ui.recovery.failure_dialog import FailureDialog
from antiphon.ui.window import MainWindow


class _ToWindow(logging.Handler):
    def __init__(self, window: MainWindow) -> None:
        super().__init__(logging.ERROR)
        self._window = window
        self._loop = asyncio.get_event_loop()
        self._dialog: FailureDialog | None = None
        self._seen: set[str] = set()

    def emit(self, record: logging.LogRecord) -> None:
        error = record.exc_info[1] if record.exc_info else None
        if isinstance(error, AntiphonError):
            self._loop.call_soon_threadsafe(self._window.notice.show_problem, error.problem)
        elif error and not isinstance(error, WorkCancelled):
            report = safe_text(record)
            # A fault in a timer or in painting comes again and again, and is shown once.
            if (places := report.partition("\n")[2]) not in self._seen:
                self._seen.add(places)
                self._loop.call_soon_threadsafe(self._show, report)

    def _show(self, report: str) -> None:
        self._dialog = self._dialog or FailureDialog(self._window, versions())
        self._dialog.add(report)


@contextmanager
def showing_failures(window: MainWindow) -> Iterator[None]:
    logger, handler = logging.getLogger("antiphon"), _ToWindow(window)
    logger.addHandler(handler)
    try:
        yield
    finally:
        logger.removeHandler(handler)
