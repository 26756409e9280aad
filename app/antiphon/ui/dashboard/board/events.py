"""What the pools did, newest first."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QFont, QTextCharFormat
from PySide6.QtWidgets import QApplication, QPlainTextEdit, QToolButton

from antiphon.services.telemetry import Telemetry
from antiphon.ui.dashboard.board.card import Card
from antiphon.ui.dashboard.owners import Owners
from antiphon.ui.dashboard.words import clock_time, event_text
from antiphon.ui.theme import Theme, set_role


def bare_text(name: str, font: QFont) -> QPlainTextEdit:
    view = QPlainTextEdit(readOnly=True, tabChangesFocus=True)
    view.setObjectName("dashboardText")
    view.setAccessibleName(name)
    view.document().setDocumentMargin(0)
    font.setPointSizeF(QApplication.font().pointSizeF() * 0.85)
    view.setFont(font)
    set_role(view, "bare")
    return view


class EventsCard(Card):
    def __init__(self, theme: Theme, owners: Owners) -> None:
        super().__init__()
        self.name(self.tr("Events"))
        self._theme, self._owners = theme, owners
        self._shown: object = None
        self.view = bare_text(self.title.text(), self.font())
        self.view.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.view.setPlaceholderText(self.tr("Sharing, evictions and restores will be told here."))
        self.log_button = QToolButton(toolButtonStyle=Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self.log_button.setCheckable(True)
        self.log_button.setText(self.tr("Log"))
        self.log_button.setIcon(theme.icon("terminal-window"))
        self.heading.addWidget(self.log_button)
        self.column.addWidget(self.view, 1)
        owners.changed.connect(self._forget)

    def show_events(self, telemetry: Telemetry) -> None:
        if (state := (telemetry.totals.events.total(), self._theme.colors)) == self._shown:
            return
        self._shown, scrolled = state, self.view.verticalScrollBar().value()
        self.view.clear()
        cursor = self.view.textCursor()
        plain, muted = QTextCharFormat(), QTextCharFormat()
        muted.setForeground(QColor(self._theme.colors.muted))
        cursor.beginEditBlock()
        for number, event in enumerate(reversed(telemetry.events)):
            cursor.insertText("\n" * bool(number) + clock_time(event.at) + "  ", muted)
            cursor.insertText(" ".join(event_text(event, self._owners.title).split()), plain)
        cursor.endEditBlock()
        self.view.moveCursor(cursor.MoveOperation.Start)
        self.view.verticalScrollBar().setValue(scrolled)

    def _forget(self) -> None:
        """A title may have changed, or gone with its chat."""
        self._shown = None
