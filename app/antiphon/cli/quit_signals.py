"""Ctrl+C and SIGTERM."""

import asyncio
import signal
from collections.abc import Callable


def on_quit_signal(begin_quitting: Callable[[], object]) -> None:
    """The first signal calls it on the running loop. A second one ends the process at once."""
    loop = asyncio.get_running_loop()

    def handle(number: int, _frame: object) -> None:
        signal.signal(number, signal.SIG_DFL)
        loop.call_soon_threadsafe(begin_quitting)

    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, handle)
