"""The saved chats, and what can be done to them."""

from collections.abc import Callable, Iterable, Mapping
from functools import partial

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QAction, QContextMenuEvent, QKeySequence
from PySide6.QtWidgets import QApplication, QMenu

from antiphon.services.chat_list import ChatList, Entry
from antiphon.ui.rows import Row
from antiphon.ui.sidebar.draggable_rows import DraggableRows
from antiphon.ui.sidebar.folder_menu import FolderMenu
from antiphon.ui.sidebar.outline import FolderKey, Section, outline
from antiphon.ui.theme import Theme

_SELECTING = Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.ShiftModifier


class ChatTree(DraggableRows):
    open_requested = Signal(str)
    export_requested = Signal(object)  # Entry
    delete_requested = Signal(object)  # list[Entry]
    undo_requested = Signal()

    def __init__(self, theme: Theme, name: str, chats: ChatList) -> None:
        super().__init__(theme, name)
        self._chats = chats
        self.collapsed: set[str] = set()
        self.open_colors: Mapping[str, int] = {}
        self._current_key: str | None = None
        self._rename = self._action(self.tr("Rename"), ["F2"], self._edit_current)
        self._delete = self._action(self.tr("Delete"), ["Del", "Ctrl+Backspace"], self._remove)
        self._action(self.tr("Undo"), ["Ctrl+Z"], self.undo_requested.emit)
        # A hundred tabs may open or close at once.
        self._refresh_soon = QTimer(self, singleShot=True, interval=0)
        self._refresh_soon.timeout.connect(self._refresh)
        self.chosen.connect(self._choose)
        self.dropped.connect(self._file_selected)
        self.renamed.connect(self._apply_name)
        self.itemDelegate().closeEditor.connect(self._refresh)
        chats.changed.connect(self._refresh)

    def show_open_tabs(self, colors: Mapping[str, int]) -> None:
        if colors != self.open_colors:
            self.open_colors = colors
            self._refresh_soon.start()

    def collapse(self, folders: Iterable[str]) -> None:
        self.collapsed = set(folders)
        self._refresh()

    def show_current(self, key: str | None) -> None:
        self._current_key = key
        self.select(key)

    def rename(self, entry: Entry) -> None:
        self.collapsed.discard(entry.folder)
        self._refresh()
        self.select(entry.key)
        self._edit_current()

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        row, entries = self.current_row(), self._selected_entries()
        menu = QMenu(self)
        menu.aboutToHide.connect(menu.deleteLater)
        if entries:
            self._fill_menu(menu, entries)
        elif row and isinstance(row.key, FolderKey):
            menu.addAction(self._rename)
            dissolve = partial(self._chats.rename_folder, row.title, "")
            menu.addAction(self.tr("Remove the folder, keep its chats"), dissolve)
        else:
            return
        menu.popup(event.globalPos())

    def _fill_menu(self, menu: QMenu, entries: list[Entry]) -> None:
        chats = self._chats
        if len(entries) == 1:
            menu.addAction(self._rename)
        pin = not all(entry.pinned for entry in entries)
        menu.addAction(
            self.tr("Pin") if pin else self.tr("Unpin"), partial(chats.pin, entries, pin)
        )
        menu.addMenu(FolderMenu(menu, self.window(), chats, lambda: entries))
        if len(entries) == 1:
            menu.addAction(self.tr("Export…"), partial(self.export_requested.emit, entries[0]))
        menu.addSeparator()
        menu.addAction(self._delete)

    def _action(self, text: str, keys: list[str], act: Callable[[], None]) -> QAction:
        action = self.addAction(text, act)
        action.setShortcuts([QKeySequence(key) for key in keys])
        action.setAutoRepeat(False)
        action.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
        return action

    def _refresh(self) -> None:
        # New rows would close the editor under the user's fingers.
        if self.state() == self.State.EditingState:
            return
        place = self.currentIndex().row()
        self.show_rows(outline(self._chats.entries.values(), self.collapsed, self.open_colors))
        if self.current_row():
            return
        if self.hasFocus() and place >= 0 and self.rows:
            # Its row has gone, and the keys go on from there.
            row = next((row for row in self.rows[place:] if not row.is_heading), self.rows[-1])
            self.select(row.key)
        elif self._current_key in self._chats.entries:
            self.select(self._current_key)

    def _selected_entries(self) -> list[Entry]:
        keys = (self.rows[index.row()].key for index in self.selectedIndexes())
        return [entry for key in keys if (entry := self._chats.entries.get(str(key)))]

    def _choose(self, row: Row) -> None:
        if isinstance(row.key, FolderKey):
            self.collapse(self.collapsed ^ {row.key.name})
        elif not row.is_heading and not QApplication.keyboardModifiers() & _SELECTING:
            self.open_requested.emit(row.key)

    def _edit_current(self) -> None:
        if (row := self.current_row()) and not row.is_heading:
            self.edit(self.currentIndex())

    def _apply_name(self, row: Row, name: str) -> None:
        if isinstance(row.key, FolderKey):
            self._chats.rename_folder(row.key.name, name)
        elif entry := self._chats.entries.get(str(row.key)):
            self._chats.rename(entry, name)

    def _remove(self) -> None:
        if entries := self._selected_entries():
            self.delete_requested.emit(entries)

    def _file_selected(self, place: FolderKey | Section) -> None:
        entries = self._selected_entries()
        self._chats.pin(entries, place is Section.PINNED)
        if place is not Section.PINNED:
            self._chats.move(entries, place.name if isinstance(place, FolderKey) else "")
