"""What sits under a transcript, kept to the width of its text."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QWidget

from antiphon.ui.controls import column

_MARGIN = 8
_WIDEST = 720


class Footer(QWidget):
    def __init__(self, *parts: QWidget) -> None:
        super().__init__()
        self._parts = column(*parts, spacing=6)
        self.setLayout(self._parts)
        self._parts.setContentsMargins(_MARGIN, 0, _MARGIN, _MARGIN)

    def add(self, part: QWidget) -> None:
        self._parts.addWidget(part)

    def centre(self, part: QWidget) -> None:
        self._parts.setAlignment(part, Qt.AlignmentFlag.AlignHCenter)

    def minimumSizeHint(self) -> QSize:
        return QSize(0, super().minimumSizeHint().height())

    def resizeEvent(self, _event: QResizeEvent) -> None:
        side = max(_MARGIN, (self.width() - _WIDEST) // 2)
        self._parts.setContentsMargins(side, 0, side, _MARGIN)
