"""What a process needs in order to run Qt and asyncio together."""

import gc
import logging
import os
import re
import sys
from collections.abc import Sequence

from PySide6.QtCore import QTimer, QtMsgType, qInstallMessageHandler
from PySide6.QtWidgets import QApplication

from antiphon.cli.desktop_application import DesktopApplication

_COLLECT_MS = 250

log = logging.getLogger(__name__)


def start_qt() -> DesktopApplication:
    """Qt aborts where it cannot open a display, so its last words are caught and explained."""
    warnings: list[str] = []

    def while_starting(kind: QtMsgType, _context: object, message: str) -> None:
        if kind == QtMsgType.QtFatalMsg:
            _exit_without_display(warnings)
        warnings.append(message)

    qInstallMessageHandler(while_starting)
    application = DesktopApplication()
    qInstallMessageHandler(_log_qt_message)
    application.setApplicationName("Antiphon")
    application.setDesktopFileName("antiphon")
    application.setQuitOnLastWindowClosed(False)
    return application


def collect_garbage_on_this_thread(application: QApplication) -> None:
    """A collection on another thread could destroy Qt objects there.

    The timer also gives Python its turn to run signal handlers while Qt waits for events.
    """

    def collect() -> None:
        counts = zip(gc.get_count(), gc.get_threshold(), strict=True)
        due = [generation for generation, (count, limit) in enumerate(counts) if count > limit > 0]
        if due:
            gc.collect(max(due))

    gc.disable()
    timer = QTimer(application, interval=_COLLECT_MS)
    timer.timeout.connect(collect)
    timer.start()


def _log_qt_message(_kind: QtMsgType, _context: object, message: str) -> None:
    """Qt puts quotes around the text and addresses that it complains of."""
    log.warning("Qt: %s", re.sub(r"""(?s)(?<!\w)["'].*|\w+://.*""", "(text left out)", message))


def _exit_without_display(warnings: Sequence[str]) -> None:
    advice = (
        "antiphon: The window cannot open, because Qt found no display that it can use. "
        "Start Antiphon from a desktop session. On Linux, check DISPLAY or WAYLAND_DISPLAY, "
        "and install libxcb-cursor0 (or xcb-util-cursor). Qt said:"
    )
    print(advice, *warnings, sep="\n  ", file=sys.stderr, flush=True)
    os._exit(1)
