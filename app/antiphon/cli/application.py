"""Builds the parts, and owns the order in which they start and stop."""

import asyncio
import socket
from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QApplication

from antiphon.core.errors import Problem
from antiphon.core.folders import Folders, resource
from antiphon.services.api_history import ApiRecord
from antiphon.services.api_models import ApiModels
from antiphon.services.api_parts import ApiParts
from antiphon.services.api_requests import ApiRequests
from antiphon.services.api_switch import ApiSwitch, Server
from antiphon.services.archive import Archive
from antiphon.services.backups import Backups
from antiphon.services.chat_list import ChatList
from antiphon.services.chats.open_chats import OpenChats
from antiphon.services.engine_thread import EngineThread
from antiphon.services.inference import Inference
from antiphon.services.library.library import Library
from antiphon.services.loaded_models import LoadedModels
from antiphon.services.model_choice import ModelChoice
from antiphon.services.preferences import Preferences
from antiphon.services.telemetry import Telemetry
from antiphon.services.workers import Workers
from antiphon.storage.settings_file import load_settings
from antiphon.ui.dialogs import FormDialog
from antiphon.ui.notice import problem_text
from antiphon.ui.plain_text import plain_label
from antiphon.ui.recovery.recovery import Recovery
from antiphon.ui.theme import Theme
from antiphon.ui.translation import install_translations
from antiphon.ui.window import MainWindow


class Application:
    """Needs a QApplication and its asyncio loop. `close` is due even if `start` fails."""

    def __init__(self, folders: Folders) -> None:
        settings, settings_problem = load_settings(folders)
        self.translators = install_translations(settings.language)
        QApplication.setWindowIcon(QIcon(str(resource("icons/antiphon.svg"))))
        self.quit_requested = asyncio.Event()
        self.workers = workers = Workers()
        self.archive = archive = Archive(folders, workers)
        self.preferences = Preferences(settings, archive)
        self.engine = EngineThread(folders, settings)
        self.models = LoadedModels(self.engine, workers, folders)
        self.inference = Inference(self.engine, self.models, workers, settings)
        self.chats = OpenChats(archive, self.inference, self.models, self.preferences, workers)
        self.chat_list = ChatList(archive, self.inference, workers)
        self.choice = ModelChoice(self.models, self.preferences, workers, self.chats.named_models)
        self.telemetry = Telemetry()
        self.api = self._api_switch(folders)
        self.library = Library(folders, self.models, self.preferences, workers)
        self.theme = Theme(settings)
        self.window = MainWindow(
            self.theme,
            self.choice,
            self.library,
            self.chats,
            self.chat_list,
            self.inference,
            self.telemetry,
            folders.log_file,
            self.api,
            archive,
            workers,
        )
        self.preferences.changed.connect(self.theme.apply)
        self.preferences.changed.connect(self.inference.apply)
        self.engine.reported.connect(self.telemetry.record)
        self.models.changed.connect(lambda: self.telemetry.follow_models(self.models.loaded))
        self.backups = Backups(folders, archive, workers)
        self.recovery = Recovery(self.window, self.backups, archive, workers)
        self.recovery.may_quit.connect(self.quit_requested.set)
        if settings_problem:
            self.window.notice.show_problem(settings_problem)

    async def start(self, model: Path | None = None) -> None:
        self.engine.start()
        await self.open(model)

    async def open(self, model: Path | None = None) -> None:
        """Raises AntiphonError if the database cannot be used, or WorkCancelled on quitting."""
        self.telemetry.watch_memory()
        await self.recovery.open_chats(self.quit_requested)
        self.backups.start()
        self.chat_list.refresh()
        self.window.show()
        self.window.loader.load_at_start(model)
        self.workers.spawn(self.library.queue.restore())
        self.api.start()

    def come_forward(self, model: Path | None) -> None:
        """The user has launched the app again, or opened a file with it."""
        self.window.setWindowState(self.window.windowState() & ~Qt.WindowState.WindowMinimized)
        self.window.raise_()
        self.window.activateWindow()
        if model:
            self.choice.use(model)

    def explain_failure(self, problem: Problem) -> None:
        dialog = FormDialog(self.window, "Antiphon")
        dialog.form.addRow(plain_label(problem_text(problem), wrap=True))
        dialog.finished.connect(lambda: self.quit_requested.set())
        dialog.show()

    async def close(self) -> None:
        self.window.saved_layout.save_for_last_time()
        self.window.hide()
        self.library.queue.close()
        self.choice.cancel()
        self.chats.stop_all()
        await self.engine.close()
        await self.api.close()
        await self.chats.flush()
        await self.models.close()
        await self.archive.close()
        await self.workers.close()

    def _api_switch(self, folders: Folders) -> ApiSwitch:
        preferences = self.preferences
        models = ApiModels(
            self.models,
            folders,
            preferences.options_for,
            lambda: preferences.current_model,
        )
        parts = ApiParts(ApiRequests(self.engine), models, self.telemetry, preferences.settings.api)
        return ApiSwitch(parts, _start_server, preferences, self.workers, folders)


def _start_server(
    listener: socket.socket, parts: ApiParts, finished: Callable[[ApiRecord], None]
) -> Server:
    from antiphon.api.server import ApiServer

    return ApiServer(listener, parts, finished)
