"""Chats at the left, tabs in the middle, the model at the top and the dashboard at the right."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

from PySide6.QtCore import QEvent, QMimeData, QSize, Qt, Signal
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QMainWindow, QSplitter

from antiphon.core.folders import Folders
from antiphon.services.api_switch import ApiSwitch
from antiphon.services.archive import Archive
from antiphon.services.chat_list import ChatList, Entry
from antiphon.services.chats.open_chats import OpenChats
from antiphon.services.inference import Inference
from antiphon.services.library.library import Library
from antiphon.services.model_choice import ModelChoice
from antiphon.services.telemetry import Telemetry
from antiphon.services.workers import Workers
from antiphon.ui.about import AboutDialog
from antiphon.ui.api.doorway import ApiDoorway
from antiphon.ui.dashboard.owners import Owners
from antiphon.ui.dashboard.views import DashboardViews
from antiphon.ui.dialogs import present
from antiphon.ui.library.entrance import LibraryEntrance
from antiphon.ui.menus import Menus
from antiphon.ui.middle import Middle
from antiphon.ui.models.loader import ModelLoader
from antiphon.ui.models.status import ModelStatus
from antiphon.ui.models.welcome import Welcome
from antiphon.ui.notice import Notice
from antiphon.ui.palette import Command, Palette
from antiphon.ui.settings_dialog import SettingsDialog
from antiphon.ui.sidebar.outline import title_of
from antiphon.ui.sidebar.sidebar import Sidebar
from antiphon.ui.theme import Theme
from antiphon.ui.top_bar import starting_buttons, top_bar
from antiphon.ui.transfers import Transfers
from antiphon.ui.workspace.layout import SavedLayout
from antiphon.ui.workspace.workspace import Workspace

_USUAL_SIZE = QSize(1440, 900)
_TITLE_BAR_HEIGHT = 40
_ZOOM_STEP = 0.1
_ZOOM_RANGE = (0.6, 3.0)


class MainWindow(QMainWindow):
    # The window stays until whoever listens has shut everything down.
    close_requested = Signal()
    backups_requested = Signal()

    def __init__(
        self,
        theme: Theme,
        choice: ModelChoice,
        library: Library,
        chats: OpenChats,
        chat_list: ChatList,
        inference: Inference,
        telemetry: Telemetry,
        log_file: Path,
        api: ApiSwitch,
        archive: Archive,
        workers: Workers,
    ) -> None:
        super().__init__()
        self.theme, self.chat_list = theme, chat_list
        self.preferences, self._workers = choice.preferences, workers
        self.notice = Notice(theme)
        self.api = ApiDoorway(self, theme, api, self.notice)
        self.loader = ModelLoader(self, theme, choice)
        self.library = LibraryEntrance(self, theme, library, self.loader)
        self.transfers = Transfers(self, theme, archive, workers)
        self.workspace = Workspace(chats, theme)
        self.welcome = Welcome(theme, self.library)
        self.sidebar = Sidebar(theme, chat_list, archive, workers)
        owners = Owners(chats, chat_list, inference, self.workspace)
        self.views = DashboardViews(telemetry, theme, owners, workers, log_file)
        self.dashboard = self.views.column
        self.command_palette = Palette(self, theme)
        self.menus = Menus(self)
        self.model_status = ModelStatus(theme, choice, self.menus.model)
        self.saved_layout = SavedLayout(self._lay_out(), self.workspace, self.sidebar.tree, archive)
        self._connect()
        archive.failed.connect(self.notice.show_problem)

    def open_chat(self, key: str, message_id: str | None = None) -> None:
        async def open_and_reveal() -> None:
            if (tab := await self.workspace.open(key)) and message_id:
                tab.reveal(message_id)

        self._workers.spawn(open_and_reveal())

    def reopen_tab(self) -> None:
        self._workers.spawn(self.workspace.reopen_closed())

    def current_entry(self) -> Entry | None:
        tab = self.workspace.current
        return self.chat_list.entries.get(tab.key) if tab else None

    def rename_current(self) -> None:
        if entry := self.current_entry():
            self.sidebar.rename(entry)

    def pin_current(self) -> None:
        if entry := self.current_entry():
            self.chat_list.pin([entry], not entry.pinned)

    def export_current(self) -> None:
        if entry := self.current_entry():
            self.transfers.export_entry(entry)

    def delete_current(self) -> None:
        if entry := self.current_entry():
            self.sidebar.delete([entry])

    def search_chats(self) -> None:
        self.views.leave_board()
        self.sidebar.show()
        self.sidebar.search.setFocus()
        self.sidebar.search.selectAll()

    def edit_settings(self) -> None:
        present(SettingsDialog(self, self.preferences, self.api.open))

    def show_about(self) -> None:
        present(AboutDialog(self, Folders.for_user()))

    def show_palette(self) -> None:
        self.command_palette.offer([*self.menus.commands(), *self._chat_commands()])

    def zoom(self, steps: int) -> None:
        """No steps goes back to the usual size."""
        zoom = round(self.theme.zoom + steps * _ZOOM_STEP, 1) if steps else 1.0
        self.preferences.update(text_zoom=min(max(zoom, _ZOOM_RANGE[0]), _ZOOM_RANGE[1]))

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        is_back = event.type() == QEvent.Type.ActivationChange and self.isActiveWindow()
        # The command line may have imported chats meanwhile.
        if is_back and self.saved_layout.is_restored:
            self.chat_list.refresh()

    def closeEvent(self, event: QCloseEvent) -> None:
        event.ignore()
        self.close_requested.emit()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if _model_in(event.mimeData()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        if model := _model_in(event.mimeData()):
            self.loader.choice.use(model)

    def _lay_out(self) -> QSplitter:
        self.setWindowTitle("Antiphon")
        self.setAcceptDrops(True)
        room = self.screen().availableSize()
        self.resize(room.boundedTo(_USUAL_SIZE))
        if room.height() < _USUAL_SIZE.height() + _TITLE_BAR_HEIGHT:
            self.setWindowState(Qt.WindowState.WindowMaximized)
        self.setMenuWidget(
            top_bar(
                self.theme, self.menus, self.model_status, self.library.button, self.api.running
            )
        )
        banners = (
            self.notice,
            self.loader.notice,
            self.library.notice,
            self.transfers.notice,
            self.transfers.progress,
        )
        columns = QSplitter(childrenCollapsible=False, opaqueResize=False, handleWidth=1)
        for column in (self.sidebar, Middle(banners, self.workspace, self.welcome), self.dashboard):
            columns.addWidget(column)
        columns.setStretchFactor(1, 1)
        columns.setSizes([224, 700, 268])
        self.views.fill(self, columns)
        self.sidebar.add_header(starting_buttons(self.theme, self.menus))
        return columns

    def _connect(self) -> None:
        workspace, sidebar = self.workspace, self.sidebar
        workspace.tabs_changed.connect(self._follow_tabs)
        workspace.current_changed.connect(lambda tab: sidebar.tree.show_current(tab and tab.key))
        workspace.factory.fix_requested.connect(self.loader.fix)
        sidebar.search.escaped.connect(lambda: workspace.current and workspace.current.setFocus())
        sidebar.import_button.setMenu(self.transfers.import_menu(sidebar.import_button))
        sidebar.open_requested.connect(self.open_chat)
        sidebar.tree.export_requested.connect(self.transfers.export_entry)
        self.chat_list.about_to_delete.connect(workspace.close_key)
        self.welcome.new_chat_button.clicked.connect(self.menus.new_chat.trigger)
        self.loader.choice.loaded.connect(lambda: workspace.docks or workspace.new_chat())

    def _follow_tabs(self) -> None:
        docks = self.workspace.docks
        self.sidebar.tree.show_open_tabs({key: dock.tab.color_index for key, dock in docks.items()})

    def _chat_commands(self) -> Iterator[Command]:
        note = self.tr("Chat")
        for entry in self.chat_list.entries.values():
            yield Command(title_of(entry), note, partial(self.open_chat, entry.key))


def _model_in(dragged: QMimeData) -> Path | None:
    paths = (Path(url.toLocalFile()) for url in dragged.urls() if url.isLocalFile())
    return next((path for path in paths if path.suffix.lower() == ".gguf"), None)
