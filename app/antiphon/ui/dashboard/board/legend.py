"""A line that says what a drawing's marks mean."""

from enum import Enum, auto

from PySide6.QtCore import QRect, QRectF, Qt
from PySide6.QtGui import QColor, QPainter

from antiphon.ui.dashboard.chart import Chart, faded
from antiphon.ui.theme import Theme

_SIDE = 9


class Mark(Enum):
    SOLID = auto()
    PALE = auto()
    OUTLINED = auto()
    THIN = auto()
    SHARED = auto()
    ROUND = auto()
    FREE = auto()


class Legend(Chart):
    def __init__(self, theme: Theme, meanings: dict[Mark, str], note: str = "") -> None:
        super().__init__(theme, ", ".join([*meanings.values(), note]), 16)
        self.setMaximumHeight(16)
        self._meanings, self._note = meanings, note

    def draw(self, painter: QPainter) -> None:
        colors, left = self.theme.colors, 0
        fills = {
            Mark.PALE: faded(colors.accent),
            Mark.OUTLINED: faded(colors.accent),
            Mark.SHARED: QColor(colors.muted),
            Mark.ROUND: QColor(colors.text),
            Mark.FREE: QColor(colors.border),
        }
        painter.setFont(self.small_font())
        metrics, middle = painter.fontMetrics(), Qt.AlignmentFlag.AlignVCenter
        for mark, meaning in self._meanings.items():
            box = QRectF(left, 4, _SIDE, _SIDE)
            shape = box.adjusted(4, 0, -3, 0) if mark is Mark.THIN else box
            painter.setRenderHint(QPainter.RenderHint.Antialiasing, mark is Mark.ROUND)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(fills.get(mark, QColor(colors.accent)))
            (painter.drawEllipse if mark is Mark.ROUND else painter.drawRect)(shape)
            if mark is Mark.OUTLINED:
                painter.setPen(QColor(colors.accent))
                painter.setBrush(Qt.BrushStyle.NoBrush)
                painter.drawRect(box.adjusted(0.5, 0.5, -0.5, -0.5))
            painter.setPen(QColor(colors.muted))
            left += _SIDE + 5
            painter.drawText(QRect(left, 0, self.width(), self.height()), middle, meaning)
            left += metrics.horizontalAdvance(meaning) + 12
        note = metrics.elidedText(self._note, Qt.TextElideMode.ElideRight, self.width() - left)
        painter.drawText(self.rect(), middle | Qt.AlignmentFlag.AlignRight, note)
