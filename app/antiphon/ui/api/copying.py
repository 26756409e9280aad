"""Text that is there to be copied."""

from collections.abc import Callable

from PySide6.QtCore import QTimer
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QHBoxLayout, QLineEdit, QPushButton, QWidget

from antiphon.ui.theme import Theme

_CONFIRM_MS = 1500


class CopyButton(QPushButton):
    def __init__(self, theme: Theme, caption: str, text: Callable[[], str]) -> None:
        super().__init__(theme.icon("copy"), caption)
        self._theme, self._text = theme, text
        self.clicked.connect(self._copy)

    def _copy(self) -> None:
        QGuiApplication.clipboard().setText(self._text())
        self.setIcon(self._theme.icon("check", "success"))
        QTimer.singleShot(_CONFIRM_MS, self, lambda: self.setIcon(self._theme.icon("copy")))


class CopyField(QWidget):
    def __init__(self, theme: Theme, name: str, copy_name: str) -> None:
        super().__init__()
        self.line = QLineEdit(readOnly=True)
        self.line.setAccessibleName(name)
        self.button = CopyButton(theme, self.tr("Copy"), self.line.text)
        self.button.setAccessibleName(copy_name)
        self.row = QHBoxLayout(self)
        self.row.setContentsMargins(0, 0, 0, 0)
        self.row.addWidget(self.line, 1)
        self.row.addWidget(self.button)

    def show_text(self, text: str) -> None:
        self.line.setText(text)
        self.line.setCursorPosition(0)
        self.button.setEnabled(bool(text))
