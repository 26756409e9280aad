"""The dashboard's three sizes: a strip, a column and the whole window."""

from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QMainWindow, QScrollArea, QStackedWidget, QWidget

from antiphon.services.telemetry import Telemetry
from antiphon.services.workers import Workers
from antiphon.ui.dashboard.dashboard import Dashboard
from antiphon.ui.dashboard.owners import Owners
from antiphon.ui.dashboard.status_strip import StatusStrip
from antiphon.ui.theme import Theme

if TYPE_CHECKING:
    from antiphon.ui.dashboard.board.board import Board


class DashboardViews(QStackedWidget):
    """The window's centre: its usual columns, or the full dashboard in their place."""

    def __init__(
        self, telemetry: Telemetry, theme: Theme, owners: Owners, workers: Workers, log_file: Path
    ) -> None:
        super().__init__()
        self._parts = telemetry, theme, owners, workers, log_file
        self.column = Dashboard(telemetry, theme, owners)
        self.strip = StatusStrip(telemetry, theme, owners)
        self.board: Board | None = None
        self.column.expand.clicked.connect(self.toggle_board)
        self.strip.reopen.clicked.connect(self.column.show)
        owners.visited.connect(self.leave_board)

    def fill(self, window: QMainWindow, columns: QWidget) -> None:
        self.addWidget(columns)
        window.setCentralWidget(self)
        self._status_bar = bar = window.statusBar()
        bar.setSizeGripEnabled(False)
        bar.addPermanentWidget(self.strip, 1)
        bar.hide()
        self.column.installEventFilter(self)
        self.currentChanged.connect(self._place_strip)

    def toggle_board(self) -> None:
        if self.currentIndex():
            self.leave_board()
            return
        board = self.board or self._add_board()
        self.setCurrentIndex(1)
        board.sequences.table.setFocus()

    def leave_board(self) -> None:
        self.setCurrentIndex(0)

    def toggle_column(self) -> None:
        self.column.setVisible(not self.column.isVisible())
        self.leave_board()

    def event(self, event: QEvent) -> bool:
        """Escape leaves the full dashboard, rather than stop a reply that is out of sight."""
        if (
            isinstance(event, QKeyEvent)
            and event.key() == Qt.Key.Key_Escape
            and self.currentIndex()
        ):
            event.accept()
            if event.type() == QEvent.Type.KeyPress:
                self.leave_board()
            return True
        return super().event(event)

    def eventFilter(self, _column: QObject, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.ShowToParent, QEvent.Type.HideToParent):
            self._place_strip()
        return False

    def _place_strip(self) -> None:
        self._status_bar.setVisible(self.column.isHidden() and not self.currentIndex())

    def _add_board(self) -> "Board":
        from antiphon.ui.dashboard.board.board import Board

        self.board = board = Board(*self._parts)
        board.back.clicked.connect(self.leave_board)
        scroller = QScrollArea(widgetResizable=True)
        scroller.setWidget(board)
        self.addWidget(scroller)
        return board
