"""Running the application from the first window to the last write."""

import asyncio
import gc
from collections.abc import Awaitable, Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from antiphon.cli.logs import log_loop_failure, logging_to
from antiphon.cli.quit_signals import on_quit_signal
from antiphon.core.errors import AntiphonError
from antiphon.core.folders import Folders

if TYPE_CHECKING:
    from antiphon.cli.application import Application

Session = Callable[["Application"], Awaitable[None]]


def open_window(model: Path | None) -> int:
    with _loading_qt():
        from antiphon.cli.single_window import SingleWindow

    folders = Folders.for_user().create()
    single = SingleWindow(folders.data)

    async def until_quit(application: "Application") -> None:
        from antiphon.cli.uncaught import showing_failures

        with showing_failures(application.window):
            await start_and_wait(application)

    async def start_and_wait(application: "Application") -> None:
        try:
            await application.start(model)
        except AntiphonError as error:
            # Whoever started it with a double click sees no terminal.
            application.explain_failure(error.problem)
            await application.quit_requested.wait()
            raise
        with single.receiving(application.come_forward):
            await application.quit_requested.wait()

    if single.claim_or_hand_over(model):
        with closing(single):
            run_application(folders, until_quit)
    return 0


def run_application(folders: Folders, session: Session) -> None:
    """Ctrl+C and SIGTERM set `quit_requested`, as closing the window does."""
    # Starting makes many objects and no garbage.
    gc.disable()
    with _loading_qt():
        from antiphon.cli.qt_process import collect_garbage_on_this_thread, start_qt
    from qasync import QEventLoop

    with logging_to(folders.create().log_file):
        qt = start_qt()
        collect_garbage_on_this_thread(qt)
        with QEventLoop(qt) as loop:
            asyncio.set_event_loop(loop)
            loop.set_exception_handler(log_loop_failure)
            living = loop.create_task(_live(folders, session))
            living.add_done_callback(lambda _task: loop.stop())
            # Qt leaves its loop by itself when the display goes, with the last writes still to do.
            while not living.done():
                loop.run_forever()
            living.result()


@contextmanager
def _loading_qt() -> Iterator[None]:
    try:
        yield
    except ImportError as error:
        raise AntiphonError(
            "Qt cannot be loaded: {reason}.",
            "Install that library. On Debian or Ubuntu: apt install libegl1 libgl1 libxcb-cursor0.",
            reason=str(error),
        ) from error


async def _live(folders: Folders, session: Session) -> None:
    from PySide6.QtCore import QCoreApplication

    from antiphon.cli.application import Application

    application = Application(folders)
    # What exists now lives to the end, and need not slow down any collection.
    gc.freeze()
    on_quit_signal(application.quit_requested.set)
    if qt := QCoreApplication.instance():
        qt.aboutToQuit.connect(application.quit_requested.set)
    try:
        await session(application)
    finally:
        await application.close()
