"""The window's commands, with their menus and shortcuts."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QAction, QKeySequence, QShortcut
from PySide6.QtWidgets import QMenu, QMenuBar, QWidget

from antiphon.ui.chat.commands import ChatCommands
from antiphon.ui.models.menu import ModelMenu
from antiphon.ui.palette import Command, menu_commands
from antiphon.ui.settings_dialog import appearance_captions
from antiphon.ui.sidebar.folder_menu import FolderMenu

if TYPE_CHECKING:
    from antiphon.ui.window import MainWindow

_GRID_CELLS = 9
_Standard = QKeySequence.StandardKey
Keys = str | QKeySequence.StandardKey


class Menus(QMenuBar):
    """Ctrl is Command on macOS."""

    def __init__(self, window: "MainWindow") -> None:
        super().__init__()
        self._window, self._workspace = window, window.workspace
        self._needing_tab: list[QAction] = []
        self._needing_saved_chat: list[QAction] = []
        self._tab_menu = QMenu(window)
        self.model = ModelMenu(self, window.theme, window.loader, window.library.actions)
        chat = self._chat_menu()
        self.menus = [self._file_menu(), chat, self.model, self._view_menu(), self._tabs_menu()]
        for menu in self.menus:
            self.addMenu(menu)
        self._workspace.menu_requested.connect(self._show_tab_menu)
        self._workspace.current_changed.connect(self._enable)
        window.chat_list.changed.connect(self._enable)
        self._enable()

    def commands(self) -> Iterator[Command]:
        for menu in self.menus:
            yield from menu_commands(menu)

    def _file_menu(self) -> QMenu:
        window, workspace, transfers = self._window, self._workspace, self._window.transfers
        menu = QMenu(self.tr("&File"), self)
        self.new_chat = _add(menu, self.tr("New chat"), workspace.new_chat, "Ctrl+N", "Ctrl+T")
        self.compare = _add(
            menu,
            self.tr("Compare side by side"),
            lambda: workspace.show_tab(workspace.factory.new_comparison()),
            "Ctrl+Shift+N",
        )
        self.questions = _add(
            menu,
            self.tr("One document, many questions"),
            lambda: workspace.show_tab(workspace.factory.new_questions()),
            "Ctrl+Shift+M",
        )
        menu.addSeparator()
        menu.addMenu(transfers.import_menu(menu))
        _add(menu, self.tr("Export everything…"), transfers.export_everything)
        _add(menu, self.tr("Backups…"), window.backups_requested.emit)
        menu.addSeparator()
        _add(menu, self.tr("Local API…"), window.api.open)
        self.settings = _add(menu, self.tr("Settings…"), window.edit_settings, "Ctrl+,")
        self.settings.setMenuRole(QAction.MenuRole.PreferencesRole)
        about = _add(menu, self.tr("About Antiphon"), window.show_about)
        about.setMenuRole(QAction.MenuRole.AboutRole)
        _add(menu, self.tr("Quit"), window.close, "Ctrl+Q").setMenuRole(QAction.MenuRole.QuitRole)
        return menu

    def _chat_menu(self) -> QMenu:
        window = self._window
        menu = QMenu(self.tr("&Chat"), self)
        commands = ChatCommands(window)
        self._workspace.current_changed.connect(commands.aim)
        menu.addActions(commands.actions)
        menu.addSeparator()
        rename = _add(menu, self.tr("Rename"), window.rename_current)
        self._pin = _add(menu, self.tr("Pin"), window.pin_current)
        folders = FolderMenu(
            menu, window, window.chat_list, lambda: list(filter(None, [window.current_entry()]))
        )
        self._needing_saved_chat = [
            rename,
            self._pin,
            menu.addMenu(folders),
            _add(menu, self.tr("Export…"), window.export_current, "Ctrl+Shift+S"),
            _add(menu, self.tr("Delete this chat"), window.delete_current),
        ]
        self._tab_menu.addActions(self._needing_saved_chat[:-1])
        return menu

    def _view_menu(self) -> QMenu:
        window = self._window
        menu = QMenu(self.tr("&View"), self)
        self.palette_action = _add(
            menu, self.tr("Command palette…"), window.show_palette, "Ctrl+K", "Ctrl+Shift+P"
        )
        _add(menu, self.tr("Search chats"), window.search_chats, "Ctrl+Shift+F")
        menu.addSeparator()
        self.sidebar = _add(menu, self.tr("Sidebar"), partial(_toggle, window.sidebar), "Ctrl+B")
        self.dashboard = _add(menu, self.tr("Dashboard"), window.views.toggle_column, "Ctrl+D")
        _add(menu, self.tr("Full dashboard"), window.views.toggle_board, "Ctrl+Shift+D")
        menu.addSeparator()
        _add(menu, self.tr("Larger text"), partial(window.zoom, 1), _Standard.ZoomIn, "Ctrl+=")
        _add(menu, self.tr("Smaller text"), partial(window.zoom, -1), _Standard.ZoomOut)
        _add(menu, self.tr("Usual text size"), partial(window.zoom, 0), "Ctrl+0")
        menu.addMenu(self._appearance_menu(menu))
        return menu

    def _appearance_menu(self, parent: QMenu) -> QMenu:
        menu, preferences = QMenu(self.tr("Appearance"), parent), self._window.preferences
        actions = {
            look: _add(menu, caption, partial(preferences.update, appearance=look))
            for look, caption in appearance_captions().items()
        }

        def tick() -> None:
            for look, action in actions.items():
                action.setCheckable(True)
                action.setChecked(look == preferences.settings.appearance)

        menu.aboutToShow.connect(tick)
        return menu

    def _tabs_menu(self) -> QMenu:
        workspace, way = self._workspace, Qt.Orientation
        menu = QMenu(self.tr("&Tabs"), self)
        arranging = [
            _add(menu, self.tr("Split right"), partial(workspace.split, way.Horizontal), "Ctrl+\\"),
            _add(menu, self.tr("Split down"), partial(workspace.split, way.Vertical), "Ctrl+J"),
            _add(
                menu,
                self.tr("Arrange as a grid"),
                partial(workspace.arrange, _GRID_CELLS),
                "Ctrl+G",
            ),
            _add(
                menu, self.tr("Gather into one pane"), partial(workspace.arrange, 1), "Ctrl+Shift+G"
            ),
        ]
        self.grid = arranging[2]
        menu.addSeparator()
        stepping = [
            _add(
                menu,
                self.tr("Next tab"),
                partial(workspace.step, 1),
                "Ctrl+PgDown",
                _Standard.NextChild,
            ),
            _add(
                menu,
                self.tr("Previous tab"),
                partial(workspace.step, -1),
                "Ctrl+PgUp",
                _Standard.PreviousChild,
            ),
        ]
        menu.addSeparator()
        closing = [
            _add(menu, self.tr("Close tab"), workspace.close_current, "Ctrl+W", _Standard.Close),
            _add(menu, self.tr("Close other tabs"), workspace.close_others),
        ]
        _add(menu, self.tr("Reopen closed tab"), self._window.reopen_tab, "Ctrl+Shift+T")
        for number in range(1, 10):
            QShortcut(f"Ctrl+{number}", self._window, partial(workspace.go_to, number - 1))
        self._needing_tab = arranging + stepping + closing
        for group in (arranging, closing):
            self._tab_menu.addSeparator()
            self._tab_menu.addActions(group)
        return menu

    def _show_tab_menu(self, at: QPoint) -> None:
        self._tab_menu.popup(at)

    def _enable(self) -> None:
        for action in self._needing_tab:
            action.setEnabled(self._workspace.current is not None)
        entry = self._window.current_entry()
        for action in self._needing_saved_chat:
            action.setEnabled(entry is not None)
        self._pin.setText(self.tr("Unpin") if entry and entry.pinned else self.tr("Pin"))


def _add(menu: QMenu, text: str, act: Callable[[], object], *keys: Keys) -> QAction:
    action = menu.addAction(text, lambda: act())
    # Qt on macOS would move actions to the application menu by guessing from their text.
    action.setMenuRole(QAction.MenuRole.NoRole)
    sequences: list[QKeySequence] = []
    for key in keys:
        found = [QKeySequence(key)] if isinstance(key, str) else QKeySequence.keyBindings(key)
        # The same keys twice would make the shortcut ambiguous, and dead.
        sequences += [sequence for sequence in found if sequence not in sequences]
    action.setShortcuts(sequences)
    return action


def _toggle(panel: QWidget) -> None:
    panel.setVisible(panel.isHidden())
