"""The Models screen. It is a window of its own, so that chats go on beside it."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QShortcut
from PySide6.QtWidgets import (
    QButtonGroup,
    QFrame,
    QHBoxLayout,
    QLineEdit,
    QStackedLayout,
    QVBoxLayout,
    QWidget,
)

from antiphon.library.orders import Task
from antiphon.services.library.library import Library
from antiphon.ui.dialogs import present
from antiphon.ui.library.discover_page import DiscoverPage
from antiphon.ui.library.jobs_page import JobsPage
from antiphon.ui.library.local_page import LocalPage
from antiphon.ui.library.making_dialogs import ImportDialog
from antiphon.ui.library.words import button
from antiphon.ui.models.loader import ModelLoader
from antiphon.ui.theme import Theme, set_role

_SIZE = QSize(1240, 720)
_SHARE_OF_SCREEN = 0.94


class ModelsScreen(QFrame):
    def __init__(
        self, window: QWidget, theme: Theme, library: Library, loader: ModelLoader
    ) -> None:
        super().__init__(window, Qt.WindowType.Dialog)
        set_role(self, "surface")
        self.setWindowTitle(self.tr("Models"))
        self.resize(_SIZE.boundedTo(window.size() * _SHARE_OF_SCREEN))
        self._library, self._choice = library, loader.choice
        self._known = set(library.queue.jobs)
        self.local = LocalPage(theme, library, loader)
        self.discover = DiscoverPage(theme, library)
        self.downloads = JobsPage(library.queue)
        self.import_button = button(self.tr("Import safetensors…"), self.ask_for_import, "ghost")
        self.tabs, self._pages = QButtonGroup(self), QStackedLayout()
        self._lay_out(theme)
        for keys in ("Esc", "Ctrl+W"):
            QShortcut(keys, self, self.hide)
        for field in (self.local.search, self.discover.search):
            field.escaped.connect(partial(self._clear_or_close, field))
        for part in (self.local.details, self.discover.panel, self.downloads):
            part.use_requested.connect(self._use)
        library.queue.changed.connect(self._follow_queue)
        self._follow_queue()
        library.workers.spawn(library.local.count_gpus())

    def show_page(self, page: QWidget) -> None:
        self._pages.setCurrentWidget(page)
        self.tabs.button(self._pages.currentIndex()).setChecked(True)
        page.setFocus()

    def ask_for_import(self) -> None:
        present(ImportDialog(self, self._library))

    def _clear_or_close(self, field: QLineEdit) -> None:
        if field.text():
            field.clear()
        else:
            self.hide()

    def _lay_out(self, theme: Theme) -> None:
        top = QHBoxLayout()
        for page, caption, icon in (
            (self.local, self.tr("On this computer"), "hard-drives"),
            (self.discover, self.tr("Discover"), "compass"),
            (self.downloads, "", "download-simple"),
        ):
            tab = button(caption, partial(self.show_page, page), "ghost")
            tab.setIcon(theme.icon(icon))
            tab.setCheckable(True)
            self.tabs.addButton(tab, self._pages.addWidget(page))
            top.addWidget(tab)
        top.addStretch()
        top.addWidget(self.import_button)
        column = QVBoxLayout(self)
        column.setContentsMargins(16, 12, 16, 14)
        column.setSpacing(12)
        column.addLayout(top)
        column.addLayout(self._pages, 1)

    def _follow_queue(self) -> None:
        jobs = self._library.queue.jobs
        count = sum(job.is_active for job in jobs.values())
        caption = self.tr("Downloads ({count})") if count else self.tr("Downloads")
        self.tabs.button(self._pages.indexOf(self.downloads)).setText(caption.format(count=count))
        # A download shows where it was asked for; the other kinds would seem not to have begun.
        if any(order.task != Task.PULL for order in jobs.keys() - self._known):
            self.show_page(self.downloads)
        self._known = set(jobs)

    def _use(self, path: Path) -> None:
        self.hide()
        self._choice.use(path)
