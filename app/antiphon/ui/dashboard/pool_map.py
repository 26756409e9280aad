"""A pool's cells by owner. It is drawn from the ledger: places are not addresses."""

from collections.abc import Sequence

from PySide6.QtCore import QEvent, QRectF
from PySide6.QtGui import QColor, QHelpEvent, QPainter
from PySide6.QtWidgets import QToolTip

from antiphon.core.report import CellGroup, PoolSnapshot
from antiphon.ui.dashboard.chart import Chart, LookUpOwner
from antiphon.ui.plain_text import plain_tooltip
from antiphon.ui.theme import Theme

_PITCH = 8
_ROWS = 7


def squares_for(groups: Sequence[CellGroup], cells: int, squares: int) -> list[CellGroup]:
    """The group that each used square stands for: shared cells first, and no group unseen."""
    ordered = sorted(groups, key=lambda group: (-len(group.owners), sorted(group.owners)))
    filled: list[CellGroup] = []
    counted = 0
    for number, group in enumerate(ordered, 1):
        counted += group.cells
        end = min(round(counted * squares / cells), squares - (len(ordered) - number))
        filled += [group] * max(1, end - len(filled))
    return filled[:squares]


class PoolMap(Chart):
    def __init__(self, theme: Theme, name: str, look: LookUpOwner) -> None:
        super().__init__(theme, name, _ROWS * _PITCH)
        self.pool: PoolSnapshot | None = None
        self._look = look

    def draw(self, painter: QPainter) -> None:
        squares, free = self._squares(), QColor(self.theme.colors.border)
        colors = {group: self._color(group) for group in set(squares)}
        for number in range(self._columns() * _ROWS):
            column, row = divmod(number, _ROWS)
            box = QRectF(column * _PITCH, row * _PITCH, _PITCH - 2, _PITCH - 2)
            painter.fillRect(box, colors[squares[number]] if number < len(squares) else free)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent):
            number = event.pos().x() // _PITCH * _ROWS + event.pos().y() // _PITCH
            QToolTip.showText(event.globalPos(), plain_tooltip(self._explain(number)), self)
            return True
        return super().event(event)

    def _columns(self) -> int:
        return (self.width() + 2) // _PITCH

    def _squares(self) -> list[CellGroup]:
        if self.pool is None:
            return []
        return squares_for(self.pool.groups, self.pool.shape.cells, self._columns() * _ROWS)

    def _color(self, group: CellGroup) -> QColor:
        if len(group.owners) != 1:
            return QColor(self.theme.colors.muted)
        return self.owner_color(self._look(min(group.owners)))

    def _explain(self, square: int) -> str:
        squares = self._squares()
        if square >= len(squares):
            return self.tr("Free cells")
        group = squares[square]
        pattern = (
            self.tr("{cells:,} cells, computed once and shared by:")
            if len(group.owners) > 1
            else self.tr("{cells:,} cells of:")
        )
        titles = sorted(self._look(owner).title for owner in group.owners)
        return "\n".join([pattern.format(cells=group.cells), *titles])
