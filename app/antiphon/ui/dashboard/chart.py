"""What the dashboard's drawings have in common."""

from collections.abc import Callable
from typing import NamedTuple

from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from antiphon.ui.theme import Theme


class OwnerLook(NamedTuple):
    title: str
    # None for a chat that is no longer open.
    color_index: int | None


LookUpOwner = Callable[[str], OwnerLook]


class Chart(QWidget):
    def __init__(self, theme: Theme, name: str, height: int) -> None:
        super().__init__()
        self.theme = theme
        self.setAccessibleName(name)
        self.setFixedHeight(height)

    def paintEvent(self, _event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            self.draw(painter)

    def owner_color(self, look: OwnerLook) -> QColor:
        if look.color_index is None:
            return QColor(self.theme.colors.muted)
        return self.theme.tab_color(look.color_index)

    def draw(self, painter: QPainter) -> None:
        raise NotImplementedError
