"""A field that filters a list, and steers it without giving up the focus."""

from PySide6.QtCore import QCoreApplication, QEvent, Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QLineEdit, QToolButton

from antiphon.ui.rows import RowList
from antiphon.ui.theme import Theme

_MOVES = (Qt.Key.Key_Up, Qt.Key.Key_Down, Qt.Key.Key_PageUp, Qt.Key.Key_PageDown)


class SearchField(QLineEdit):
    escaped = Signal()

    def __init__(self, theme: Theme, name: str) -> None:
        super().__init__()
        self.steered: RowList | None = None
        self.setAccessibleName(name)
        self.setPlaceholderText(name)
        self.addAction(theme.icon("magnifying-glass"), self.ActionPosition.LeadingPosition)
        clear = self.addAction(theme.icon("x"), self.ActionPosition.TrailingPosition)
        captions = (name, self.tr("Clear"))
        for button, caption in zip(self.findChildren(QToolButton), captions, strict=True):
            button.setAccessibleName(caption)
        clear.setVisible(False)
        clear.triggered.connect(self.clear)
        self.textChanged.connect(lambda text: clear.setVisible(bool(text)))
        self.returnPressed.connect(self._choose)

    def event(self, event: QEvent) -> bool:
        # Esc would otherwise go to the window's shortcut, and stop a reply.
        if event.type() == QEvent.Type.ShortcutOverride and _is_escape(event):
            event.accept()
            return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if _is_escape(event):
            self.escaped.emit()
        elif self.steered and event.key() in _MOVES:
            QCoreApplication.sendEvent(self.steered, event)
        else:
            super().keyPressEvent(event)

    def _choose(self) -> None:
        if rows := self.steered:
            first = next((row for row in rows.rows if not row.is_heading), None)
            if row := rows.current_row() or first:
                rows.chosen.emit(row)


def _is_escape(event: QEvent) -> bool:
    return isinstance(event, QKeyEvent) and event.key() == Qt.Key.Key_Escape
