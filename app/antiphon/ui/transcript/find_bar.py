"""The bar for finding text within a chat."""

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QHBoxLayout, QLineEdit, QWidget

from antiphon.ui.controls import icon_button
from antiphon.ui.plain_text import plain_label
from antiphon.ui.theme import Theme
from antiphon.ui.transcript.finder import Finder


class FindBar(QWidget):
    closed = Signal()

    def __init__(self, theme: Theme, finder: Finder) -> None:
        super().__init__()
        self._finder = finder
        self.field = QLineEdit(placeholderText=self.tr("Find in chat"), maxLength=200)
        self.field.setAccessibleName(self.tr("Find in chat"))
        self.field.textChanged.connect(self._start)
        self.count = plain_label(role="muted")
        finder.counted.connect(self._show_count)
        row = QHBoxLayout(self)
        row.setContentsMargins(8, 6, 8, 6)
        row.setSpacing(2)
        row.addWidget(self.field, 1)
        row.addSpacing(4)
        row.addWidget(self.count)
        for icon, name, slot in (
            ("caret-up", self.tr("Previous match"), self.find_previous),
            ("caret-down", self.tr("Next match"), self.find_next),
            ("x", self.tr("Close"), self._close),
        ):
            row.addWidget(icon_button(theme.icon(icon), name, slot))
        self.hide()

    def open(self, text: str = "") -> None:
        if text:
            self.field.setText(text)
        if self.isHidden():
            self.show()
            self._start()
        self.field.selectAll()
        self.field.setFocus()

    def find_next(self) -> None:
        self._step(1)

    def find_previous(self) -> None:
        self._step(-1)

    def event(self, event: QEvent) -> bool:
        """Escape closes the bar rather than stopping a reply."""
        is_override = event.type() == QEvent.Type.ShortcutOverride
        if is_override and isinstance(event, QKeyEvent) and event.key() == Qt.Key.Key_Escape:
            event.accept()
            return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self._close()
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._step(-1 if event.modifiers() & Qt.KeyboardModifier.ShiftModifier else 1)
        else:
            super().keyPressEvent(event)

    def _step(self, direction: int) -> None:
        if self.isHidden():
            self.open()
        else:
            self._finder.step(direction)

    def _start(self) -> None:
        self.count.clear()
        self._finder.start(self.field.text())

    def _show_count(self, number: int, total: int) -> None:
        self.count.setText(f"{number} / {total}")

    def _close(self) -> None:
        self._finder.start("")
        self.hide()
        self.closed.emit()
