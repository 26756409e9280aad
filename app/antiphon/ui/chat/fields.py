"""Fields that tell a user's change from the program's."""

from collections.abc import Sequence
from typing import Any

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtGui import QPaintEvent, QWheelEvent
from PySide6.QtWidgets import QComboBox, QPlainTextEdit, QStyle, QStyleOptionComboBox, QStylePainter


class TextField(QPlainTextEdit):
    edited = Signal(str)

    def __init__(self, name: str, hint: str, lines: int) -> None:
        super().__init__(tabChangesFocus=True, placeholderText=hint)
        self.setAccessibleName(name)
        self.setFixedHeight(self.fontMetrics().lineSpacing() * lines + 20)
        self.textChanged.connect(lambda: self.edited.emit(self.toPlainText()))

    def show_text(self, text: str) -> None:
        if text != self.toPlainText():
            with QSignalBlocker(self):
                self.setPlainText(text)


class Choice(QComboBox):
    """Its values are Python objects, which Qt's item data would convert."""

    chosen = Signal(object)

    def __init__(self, name: str) -> None:
        super().__init__()
        self._values: list[Any] = []
        self.setAccessibleName(name)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setSizeAdjustPolicy(self.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.activated.connect(lambda index: self.chosen.emit(self._values[index]))

    def offer(self, options: Sequence[tuple[str, object]], value: object) -> None:
        self._values = [each for _, each in options]
        self.clear()
        self.addItems([caption for caption, _ in options])
        self.select(value)

    def select(self, value: object) -> None:
        self.setCurrentIndex(self._values.index(value) if value in self._values else -1)

    def paintEvent(self, _event: QPaintEvent) -> None:
        """Qt would cut a long caption through a letter."""
        option = QStyleOptionComboBox()
        self.initStyleOption(option)
        whole = QStyle.ComplexControl.CC_ComboBox
        room = self.style().subControlRect(
            whole, option, QStyle.SubControl.SC_ComboBoxEditField, self
        )
        option.currentText = self.fontMetrics().elidedText(
            self.currentText() or self.placeholderText(), Qt.TextElideMode.ElideMiddle, room.width()
        )
        painter = QStylePainter(self)
        with painter:
            painter.drawComplexControl(whole, option)
            painter.drawControl(QStyle.ControlElement.CE_ComboBoxLabel, option)

    def wheelEvent(self, event: QWheelEvent) -> None:
        """Scrolling the panel past a choice must not change it."""
        event.ignore()
