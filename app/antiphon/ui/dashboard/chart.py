"""What the dashboard's drawings have in common."""

from PySide6.QtCore import QEvent, QPoint
from PySide6.QtGui import QColor, QFont, QHelpEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QToolTip, QWidget

from antiphon.ui.dashboard.owners import OwnerLook
from antiphon.ui.plain_text import plain_tooltip
from antiphon.ui.theme import Theme

PALE = 100


def owner_color(theme: Theme, look: OwnerLook) -> QColor:
    if look.color_index is None:
        return QColor(theme.colors.text)
    return theme.tab_color(look.color_index)


def faded(color: QColor | str, alpha: int = PALE) -> QColor:
    paler = QColor(color)
    paler.setAlpha(alpha)
    return paler


class Chart(QWidget):
    def __init__(self, theme: Theme, name: str, height: int) -> None:
        super().__init__()
        self.theme = theme
        self.setAccessibleName(name)
        self.setMinimumHeight(height)

    def paintEvent(self, _event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            self.draw(painter)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and (text := self.explain(event.pos())):
            QToolTip.showText(event.globalPos(), plain_tooltip(text), self)
            return True
        return super().event(event)

    def small_font(self) -> QFont:
        font = self.font()
        font.setPointSizeF(font.pointSizeF() * 0.85)
        return font

    def draw(self, painter: QPainter) -> None:
        raise NotImplementedError

    def explain(self, _at: QPoint) -> str:
        return ""
