"""The docking library, set up for chats."""

import math
from collections.abc import Sequence

import PySide6QtAds as ads
from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QApplication, QToolButton, QWidget
from shiboken6 import isValid

from antiphon.ui.theme import Theme, style_sheet
from antiphon.ui.workspace.dock import Dock

_Flag = ads.CDockManager.eConfigFlag


class Grid(ads.CDockManager):  # type: ignore[misc]
    """Never call the library's `dockAreaWidget` or `currentDockWidget`. Their bindings make the
    result a child of the callee, so closing one tab would invalidate the objects of others."""

    # (Dock): the one in front, where + was pressed.
    new_tab_requested = Signal(object)

    def __init__(self, parent: QWidget, theme: Theme) -> None:
        # Splitters stay non-opaque: laying long transcripts out at each pixel of a drag is slow.
        ads.CDockManager.setConfigFlags(
            _Flag.ActiveTabHasCloseButton
            | _Flag.TabCloseButtonIsToolButton
            | _Flag.AlwaysShowTabs
            | _Flag.EqualSplitOnInsertion
            | _Flag.MiddleMouseButtonClosesTab
            | _Flag.DisableTabTextEliding
            | _Flag.DisableStylesheet
        )
        super().__init__(parent)
        self._theme = theme
        self._restyle()
        theme.changed.connect(self._restyle)
        self._areas: list[ads.CDockAreaWidget] = []
        self.dockAreaCreated.connect(self._equip)
        self.dockAreasRemoved.connect(self._disown_removed_areas)

    def area_of(self, dock: Dock) -> ads.CDockAreaWidget:
        return next(area for area in self.openedDockAreas() if dock in area.dockWidgets())

    def front_of(self, area: ads.CDockAreaWidget) -> Dock:
        dock: Dock = area.dockWidgets()[area.currentIndex()]
        return dock

    def place(self, dock: Dock, side: ads.DockWidgetArea, beside: Dock) -> None:
        self.addDockWidget(side, dock, self.area_of(beside))

    def arrange(self, docks: Sequence[Dock], most_cells: int) -> None:
        """The first tabs get a cell each, and the rest stay behind the first."""
        cells = docks[:most_cells]
        columns = math.ceil(math.sqrt(len(cells)))
        # Each tab that came to the front on the way would otherwise build its contents.
        self.hide()
        for dock in docks[1:]:
            if self.area_of(dock) is not self.area_of(docks[0]):
                self.place(dock, ads.CenterDockWidgetArea, docks[0])
        for dock in cells[columns::columns]:
            self.addDockWidget(ads.BottomDockWidgetArea, dock)
        for number, dock in enumerate(cells):
            if number % columns:
                self.place(dock, ads.RightDockWidgetArea, cells[number - 1])
        docks[0].setAsCurrentTab()
        self.show()
        # Not findChildren, whose binding would keep each splitter's wrapper for good.
        for widget in QApplication.allWidgets():
            if isinstance(widget, ads.CDockSplitter) and self.isAncestorOf(widget):
                widget.setSizes([10_000] * widget.count())

    def _restyle(self) -> None:
        if (sheet := style_sheet("docks", self._theme.colors)) != self.styleSheet():
            self.setStyleSheet(sheet)

    def _disown_removed_areas(self) -> None:
        """The library deletes them, but its bindings would keep their wrappers as our children."""
        areas, self._areas = self._areas, []
        for area in filter(isValid, areas):
            if area.dockWidgetsCount() or self.isAncestorOf(area):
                self._areas.append(area)
            else:
                area.setParent(None)
                area.deleteLater()

    def _equip(self, area: ads.CDockAreaWidget) -> None:
        self._areas.append(area)
        button = QToolButton()
        button.setIcon(self._theme.icon("plus"))
        button.setAccessibleName(self.tr("New chat here"))
        button.setToolTip(button.accessibleName())
        button.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        button.clicked.connect(lambda: self.new_tab_requested.emit(self.front_of(area)))
        area.titleBar().insertWidget(1, button)
        area.titleBar().setContextMenuPolicy(Qt.ContextMenuPolicy.PreventContextMenu)
