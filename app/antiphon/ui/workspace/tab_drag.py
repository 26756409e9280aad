"""Dragging a tab onto a pane: near an edge it splits the pane, elsewhere it joins its tabs.

The library's own drag needs a hit on a small icon, and covers the panes with translucent windows,
which are black where there is no compositor.
"""

from typing import NamedTuple

import PySide6QtAds as ads
from PySide6.QtCore import QEvent, QObject, QPoint, QRect, Qt, QTimer, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from antiphon.ui.theme import Theme
from antiphon.ui.workspace.dock import Dock
from antiphon.ui.workspace.grid import Grid

# Of a pane's width or height.
_EDGE = 0.28


class _Landing(NamedTuple):
    side: ads.DockWidgetArea
    beside: Dock
    outline: QRect


class TabDrag(QWidget):
    """Shows where the tab would land."""

    landed = Signal(object)  # Tab

    def __init__(self, parent: QWidget, grid: Grid, theme: Theme) -> None:
        super().__init__(parent)
        self._grid, self._theme = grid, theme
        self._has_moved = False
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.hide()

    def eventFilter(self, header: QObject, event: QEvent) -> bool:
        if not isinstance(event, QMouseEvent):
            return False
        is_drag = event.type() == QEvent.Type.MouseMove
        is_drop = event.type() == QEvent.Type.MouseButtonRelease and self._has_moved
        if is_drop or (is_drag and event.buttons() & Qt.MouseButton.LeftButton):
            self._has_moved = is_drag
            dock = next(dock for dock in self._grid.dockWidgets() if dock.header is header)
            landing = self._landing(
                dock, self._grid.mapFromGlobal(event.globalPosition().toPoint())
            )
            self.setVisible(is_drag and landing is not None)
            if landing and is_drag:
                self.setGeometry(landing.outline)
                self.raise_()
            elif is_drop:
                # The header has yet to see the release, and must not move before that.
                QTimer.singleShot(0, dock, lambda: self._land(dock, landing))
        return False

    def paintEvent(self, _event: QPaintEvent) -> None:
        color = QColor(self._theme.colors.accent)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QPen(color, 2))
            color.setAlpha(50)
            painter.setBrush(color)
            painter.drawRoundedRect(self.rect().adjusted(3, 3, -3, -3), 8, 8)

    def _land(self, dock: Dock, landing: _Landing | None) -> None:
        """The library itself moves a tab along its own row, which costs that tab the focus."""
        if landing:
            self._grid.place(dock, landing.side, landing.beside)
        self.landed.emit(dock.tab)

    def _landing(self, dock: Dock, at: QPoint) -> _Landing | None:
        for area in self._grid.openedDockAreas():
            pane = QRect(area.mapTo(self._grid, QPoint()), area.size())
            if not pane.contains(at):
                continue
            side, outline = _part_at(pane, at)
            if at.y() < pane.y() + area.titleBarGeometry().height():
                side, outline = ads.CenterDockWidgetArea, pane
            goes_nowhere = side == ads.CenterDockWidgetArea or not dock.isTabbed()
            if not (goes_nowhere and dock in area.dockWidgets()):
                return _Landing(side, self._grid.front_of(area), outline)
        return None


def _part_at(pane: QRect, at: QPoint) -> tuple[ads.DockWidgetArea, QRect]:
    across, down = (at.x() - pane.x()) / pane.width(), (at.y() - pane.y()) / pane.height()
    half_width, half_height = pane.width() // 2, pane.height() // 2
    parts = [
        (_EDGE, ads.CenterDockWidgetArea, pane),
        (across, ads.LeftDockWidgetArea, pane.adjusted(0, 0, -half_width, 0)),
        (1 - across, ads.RightDockWidgetArea, pane.adjusted(half_width, 0, 0, 0)),
        (down, ads.TopDockWidgetArea, pane.adjusted(0, 0, 0, -half_height)),
        (1 - down, ads.BottomDockWidgetArea, pane.adjusted(0, half_height, 0, 0)),
    ]
    return min(parts, key=lambda part: part[0])[1:]
