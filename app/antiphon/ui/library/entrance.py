"""The ways into the Models screen, which is built when it is first wanted."""

from functools import cached_property
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QPushButton, QWidget

from antiphon.services.library.job_queue import Job, JobState
from antiphon.services.library.library import Library
from antiphon.ui.models.loader import ModelLoader
from antiphon.ui.notice import Notice, problem_text
from antiphon.ui.theme import Theme, set_role

if TYPE_CHECKING:
    from antiphon.ui.library.screen import ModelsScreen


class LibraryEntrance(QObject):
    def __init__(
        self, window: QWidget, theme: Theme, library: Library, loader: ModelLoader
    ) -> None:
        super().__init__(window)
        self.library, self.loader = library, loader
        self._window, self._theme = window, theme
        self.notice = Notice(theme)
        self._failed: Job | None = None
        self.button = QPushButton(theme.icon("books"), self.tr("Models"))
        set_role(self.button, "ghost")
        self.button.clicked.connect(self._show_busiest)
        self.actions: list[QAction] = []
        for caption, keys, act in (
            (self.tr("Models on this computer…"), "Ctrl+Shift+L", self.show_local),
            (self.tr("Discover models…"), "", self.show_discover),
            (self.tr("Downloads…"), "", self.show_downloads),
            (self.tr("Import safetensors…"), "", self._import),
        ):
            action = QAction(
                caption, self, shortcut=QKeySequence(keys), menuRole=QAction.MenuRole.NoRole
            )
            action.triggered.connect(act)
            self.actions.append(action)
        library.queue.changed.connect(self._show_progress)
        library.queue.changed.connect(self._withdraw_failure)
        library.queue.finished.connect(self._announce)

    @cached_property
    def screen(self) -> "ModelsScreen":
        from antiphon.ui.library.screen import ModelsScreen

        return ModelsScreen(self._window, self._theme, self.library, self.loader)

    def show_local(self) -> None:
        self._show(self.screen.local)

    def show_discover(self) -> None:
        self._show(self.screen.discover)

    def show_downloads(self) -> None:
        self._show(self.screen.downloads)

    def _import(self) -> None:
        self.show_local()
        self.screen.ask_for_import()

    def _show_busiest(self) -> None:
        (self.show_downloads if self._running() else self.show_local)()

    def _show(self, page: QWidget) -> None:
        self.library.local.refresh()
        self.screen.show()
        self.screen.raise_()
        self.screen.activateWindow()
        self.screen.show_page(page)

    def _running(self) -> Job | None:
        jobs = self.library.queue.jobs.values()
        return next((job for job in jobs if job.state == JobState.RUNNING), None)

    def _show_progress(self) -> None:
        caption, job = self.tr("Models"), self._running()
        if job and job.progress:
            caption += f" · {job.progress.fraction or 0:.0%}"
        self.button.setText(caption)

    def _withdraw_failure(self) -> None:
        """Once its job has been tried again, or cancelled."""
        if self._failed and self._failed.state != JobState.FAILED:
            self._failed = None
            self.notice.hide()

    def _announce(self, job: Job) -> None:
        self._failed = job if job.problem else None
        choice = self.loader.choice
        if job.problem:
            text = f"{job.name}: {problem_text(job.problem)}"
            self.notice.show_error(text, self.tr("Show downloads"), self.show_downloads)
        elif (model := job.result) and choice.preferences.current_model is None and not choice.job:
            self.notice.hide()
            choice.use(model)
        elif model:
            text = self.tr("{name} is ready.").format(name=job.name)
            self.notice.show_note(text, self.tr("Use this model"), lambda: choice.use(model))
