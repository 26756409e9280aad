"""The engine without a window, for `serve` and `ask`. It needs no display, nor Qt's GUI."""

import argparse
import asyncio
import sys
from collections.abc import Callable, Coroutine
from dataclasses import replace
from pathlib import Path
from typing import Any

from PySide6.QtCore import QCoreApplication, Qt

from antiphon.cli.logs import log_loop_failure, logging_to
from antiphon.cli.quit_signals import on_quit_signal
from antiphon.core.folders import Folders
from antiphon.core.model import LoadOptions
from antiphon.core.report import StepReport
from antiphon.services.api_requests import ApiRequests
from antiphon.services.engine_thread import EngineThread
from antiphon.services.loaded_models import LoadedModels
from antiphon.services.templates import builtin_templates, read_template
from antiphon.services.workers import Workers
from antiphon.storage.settings_file import load_settings


class Headless:
    def __init__(self, folders: Folders) -> None:
        self.folders = folders
        self.settings, problem = load_settings(folders)
        if problem:
            print(f"antiphon: {problem}", file=sys.stderr)
        self.workers = Workers()
        self.engine = EngineThread(folders, self.settings)
        self.models = LoadedModels(self.engine, self.workers, folders)
        self._loop = asyncio.get_running_loop()
        self.engine.published.connect(self._wake, Qt.ConnectionType.DirectConnection)
        # Connected second, so that the figures are up to date once a client has its reply.
        self.requests = ApiRequests(self.engine)

    def options_for(self, model: Path) -> LoadOptions:
        return self.settings.load_options.get(model, LoadOptions())

    def chosen_model(
        self, arguments: argparse.Namespace, sequences: int | None
    ) -> tuple[Path, LoadOptions]:
        """What the command line leaves open is as the window remembers it."""
        given = {
            "pool_cells": arguments.context,
            "threads": arguments.threads,
            "sequences": sequences,
            "load_anyway": arguments.load_anyway,
            "chat_template": arguments.chat_template and _template(arguments.chat_template),
        }
        model = self._find(arguments.model)
        changes = {name: value for name, value in given.items() if value is not None}
        return model, replace(self.options_for(model), **changes)

    async def close(self) -> None:
        await self.engine.close()
        await self.models.close()
        await self.workers.close()

    def _find(self, wanted: Path) -> Path:
        if wanted.exists():
            return wanted.absolute()
        from antiphon.library.listing import find_model

        return find_model(wanted.as_posix(), self.folders).path

    def _wake(self, report: StepReport) -> None:
        """Qt's queue is emptied with each snapshot, and not at the cost of every token."""
        if report.pools:
            self._loop.call_soon_threadsafe(QCoreApplication.sendPostedEvents)


def _template(wanted: str) -> str:
    return builtin_templates().get(wanted) or read_template(Path(wanted))


def run_headless(session: Callable[[Headless], Coroutine[Any, Any, None]]) -> bool:
    """False if Ctrl+C or SIGTERM cancelled the session."""
    folders = Folders.for_user().create()
    qt = QCoreApplication(["antiphon"])
    try:
        with logging_to(folders.log_file):
            return asyncio.run(_live(folders, session))
    finally:
        qt.shutdown()


async def _live(folders: Folders, session: Callable[[Headless], Coroutine[Any, Any, None]]) -> bool:
    asyncio.get_running_loop().set_exception_handler(log_loop_failure)
    headless = Headless(folders)
    work = asyncio.create_task(session(headless))
    on_quit_signal(work.cancel)
    headless.engine.start()
    try:
        await work
    except asyncio.CancelledError:
        return False
    finally:
        await headless.close()
    return True
