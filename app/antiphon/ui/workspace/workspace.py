"""The open tabs: which there are, where, and which has the focus."""

from collections import deque

import PySide6QtAds as ads
from PySide6.QtCore import QPoint, Qt, Signal
from PySide6.QtWidgets import QApplication, QVBoxLayout, QWidget

from antiphon.services.chats.open_chats import OpenChats
from antiphon.ui.chat.tab import Tab
from antiphon.ui.chat.tabs import ChatTabs
from antiphon.ui.theme import Theme
from antiphon.ui.workspace.dock import Dock
from antiphon.ui.workspace.grid import Grid
from antiphon.ui.workspace.tab_drag import TabDrag

_LEAST_TO_SPLIT = 300


class Workspace(QWidget):
    current_changed = Signal(object)  # Tab | None
    # A tab was opened, closed or renamed.
    tabs_changed = Signal()
    menu_requested = Signal(QPoint)

    def __init__(self, chats: OpenChats, theme: Theme) -> None:
        super().__init__()
        self._theme = theme
        self.docks: dict[str, Dock] = {}
        self.current: Tab | None = None
        self._closed_keys: deque[str] = deque(maxlen=50)
        self.factory = ChatTabs(chats, theme, self.visible_tabs)
        self.factory.shown.connect(self.show_tab)
        self.factory.dismissed.connect(self.close_tab)
        self.grid = Grid(self, theme)
        self.grid.new_tab_requested.connect(self._new_chat_beside)
        self._drag = TabDrag(self, self.grid, theme)
        self._drag.landed.connect(self.show_tab)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(self.grid)
        application = QApplication.instance()
        assert isinstance(application, QApplication)
        application.focusChanged.connect(self._follow_focus)

    def tabs(self) -> list[Tab]:
        """In reading order."""
        areas = self.grid.openedDockAreas()
        areas.sort(key=lambda area: area.mapTo(self.grid, QPoint()).toTuple()[::-1])
        return [dock.tab for area in areas for dock in area.dockWidgets()]

    def visible_tabs(self) -> list[Tab]:
        return [tab for tab in self.tabs() if tab.isVisible()]

    def new_chat(self) -> Tab:
        return self.show_tab(self.factory.new_chat())

    async def open(self, key: str) -> Tab | None:
        """`key` is the ID of a saved chat or group."""
        tab = await self.factory.open(key)
        return tab and self.show_tab(tab)

    async def reopen_closed(self) -> None:
        while self._closed_keys:
            key = self._closed_keys.pop()
            if key not in self.docks and await self.open(key):
                return

    def show_tab(self, tab: Tab) -> Tab:
        if tab.key not in self.docks:
            self.add(tab)
        self.docks[tab.key].setAsCurrentTab()
        self._make_current(tab)
        tab.setFocus()
        return tab

    def add(self, tab: Tab, side: ads.DockWidgetArea = ads.CenterDockWidgetArea) -> None:
        beside = self.docks[self.current.key] if self.current else None
        beside = beside or next(iter(self.docks.values()), None)
        dock = self.docks[tab.key] = Dock(self.grid, tab, self._theme)
        dock.closeRequested.connect(lambda: self.close_tab(tab))
        dock.header.installEventFilter(self._drag)
        dock.header.clicked.connect(lambda: self.show_tab(tab))
        dock.header.customContextMenuRequested.connect(lambda at: self._offer_menu(dock, at))
        tab.changed.connect(self.tabs_changed)
        if beside is None:
            self.grid.addDockWidget(side, dock)
        else:
            self.grid.place(dock, side, beside)
        self.tabs_changed.emit()

    def close_tab(self, tab: Tab) -> None:
        dock = self.docks.pop(tab.key)
        area = self.grid.area_of(dock) if dock.isTabbed() else None
        was_current = tab is self.current
        if was_current:
            self._make_current(None)
        self._closed_keys.append(tab.key)
        self.factory.close(tab)
        self.grid.removeDockWidget(dock)
        dock.deleteLater()
        if was_current and self.docks:
            self.show_tab(self.grid.front_of(area or self.grid.openedDockAreas()[0]).tab)
        self.tabs_changed.emit()

    def close_key(self, key: str) -> None:
        if dock := self.docks.get(key):
            self.close_tab(dock.tab)

    def close_current(self) -> None:
        if self.current:
            self.close_tab(self.current)

    def close_others(self) -> None:
        kept = self.current
        # Those behind first, so that none comes to the front and builds itself.
        for tab in sorted(self.tabs(), key=Tab.isVisible):
            if tab is not kept:
                self.close_tab(tab)

    def split(self, orientation: Qt.Orientation) -> None:
        """Moves the current tab aside, or starts a chat beside it if it is alone."""
        is_across = orientation == Qt.Orientation.Horizontal
        side = ads.RightDockWidgetArea if is_across else ads.BottomDockWidgetArea
        tab = self.current
        if tab and (tab.width() if is_across else tab.height()) < _LEAST_TO_SPLIT:
            return
        if tab and (dock := self.docks[tab.key]).isTabbed():
            self.grid.place(dock, side, dock)
        else:
            self.add(tab := self.factory.new_chat(), side)
        self.show_tab(tab)

    def arrange(self, most_cells: int) -> None:
        if current := self.current:
            self.grid.arrange([self.docks[tab.key] for tab in self.tabs()], most_cells)
            self.show_tab(current)

    def go_to(self, number: int) -> None:
        for tab in self.tabs()[number : number + 1]:
            self.show_tab(tab)

    def step(self, by: int) -> None:
        if self.current:
            tabs = self.tabs()
            self.show_tab(tabs[(tabs.index(self.current) + by) % len(tabs)])

    def _new_chat_beside(self, dock: Dock) -> None:
        self._make_current(dock.tab)
        self.new_chat()

    def _offer_menu(self, dock: Dock, at: QPoint) -> None:
        self.show_tab(dock.tab)
        self.menu_requested.emit(dock.header.mapToGlobal(at))

    def _follow_focus(self, _old: QWidget | None, widget: QWidget | None) -> None:
        for dock in list(self.docks.values()):
            if widget is not None and dock.isAncestorOf(widget):
                self._make_current(dock.tab)

    def _make_current(self, tab: Tab | None) -> None:
        if tab is self.current:
            return
        old, self.current = self.current, tab
        for changed in (old, tab):
            if changed and (dock := self.docks.get(changed.key)):
                dock.mark_current(changed is tab)
        self.factory.focus(tab)
        self.current_changed.emit(tab)
