"""A pool's cells by owner. It is drawn from the ledger: places are not addresses."""

from collections.abc import Sequence
from itertools import groupby

from PySide6.QtCore import QPoint, QRect, QRectF, Qt
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QResizeEvent

from antiphon.core.report import CellGroup, PoolSnapshot, SequenceStats
from antiphon.core.request import Priority
from antiphon.services.pool_figures import RUNNING
from antiphon.ui.dashboard.chart import Chart, faded, owner_color
from antiphon.ui.dashboard.owners import Owners
from antiphon.ui.dashboard.words import state_text
from antiphon.ui.figures import byte_size
from antiphon.ui.theme import Theme

_GAP = 2
_LABELS_HEIGHT = 21
_DOT = 10
_MOST_NAMED = 12
_FEWEST_DRAWN = 1024


def squares_for(groups: Sequence[CellGroup], cells: int, squares: int) -> list[CellGroup]:
    """The group that each used square stands for: shared cells first, and no group unseen."""
    ordered = sorted(groups, key=lambda group: -len(group.owners))
    filled: list[CellGroup] = []
    counted = 0
    for number, group in enumerate(ordered, 1):
        counted += group.cells
        end = min(round(counted * squares / cells), squares - (len(ordered) - number))
        filled += [group] * max(1, end - len(filled))
    return filled[:squares]


def zoomed_cells(pool: PoolSnapshot) -> int:
    """How much of a nearly empty pool to draw, so that its owners can be told apart."""
    return min(pool.shape.cells, max(_FEWEST_DRAWN, 2 << pool.used_cells.bit_length()))


class PoolMap(Chart):
    """Running cells are solid, idle ones pale, and those kept warm have an outline."""

    def __init__(
        self, theme: Theme, owners: Owners, pitch: int, rows: int, *, labelled: bool = False
    ) -> None:
        self._top = _LABELS_HEIGHT if labelled else 0
        super().__init__(theme, "", self._top + rows * pitch)
        self.setAccessibleName(self.tr("KV pool"))
        self.setMaximumHeight(self.minimumHeight())
        self._owners, self._pitch, self._rows = owners, pitch, rows
        self._pool: PoolSnapshot | None = None
        self._sequences: dict[str, SequenceStats] = {}
        self._boxes: list[QRect] = []
        self._squares: list[CellGroup] = []
        self.zoom_note = ""

    def show_pool(self, pool: PoolSnapshot | None) -> None:
        self._pool = pool
        self._sequences = {row.owner: row for row in pool.sequences} if pool else {}
        self._squares, self.zoom_note = [], ""
        if pool:
            # Only a map with labels can say that it has zoomed.
            drawn = zoomed_cells(pool) if self._top else pool.shape.cells
            self._squares = squares_for(pool.groups, drawn, len(self._boxes))
            if more := pool.shape.cells - drawn:
                note = self.tr("Zoomed in: {cells:,} more free cells are not drawn")
                self.zoom_note = note.format(cells=more)
        self.update()

    def resizeEvent(self, _event: QResizeEvent) -> None:
        pitch, side = self._pitch, self._pitch - _GAP
        self._boxes = [
            QRect(column * pitch, self._top + row * pitch, side, side)
            for column in range((self.width() + _GAP) // pitch)
            for row in range(self._rows)
        ]
        self.show_pool(self._pool)

    def draw(self, painter: QPainter) -> None:
        painter.setFont(self.small_font())
        start = 0
        for group, run in groupby(self._squares):
            boxes = self._boxes[start : (start := start + len(list(run)))]
            self._draw_group(painter, group, boxes)
            if self._top:
                self._draw_label(painter, group, boxes[0].left(), boxes[-1].left())
        _fill(painter, self._boxes[start:], faded(self.theme.colors.border, 150))
        painter.setPen(QColor(self.theme.colors.muted))
        painter.drawText(self.rect(), Qt.AlignmentFlag.AlignRight, self.zoom_note)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        group = self._group_at(event.position().toPoint())
        if group and event.button() == Qt.MouseButton.LeftButton:
            self._owners.go_to(max(self._holders(group), key=lambda row: row.last_used_at).owner)

    def explain(self, at: QPoint) -> str:
        if not (pool := self._pool):
            return ""
        if not (group := self._group_at(at)):
            return self.tr("{cells:,} free cells").format(cells=pool.shape.cells - pool.used_cells)
        pattern = (
            self.tr("{cells:,} cells ({size}), computed once and shared by:")
            if len(group.owners) > 1
            else self.tr("{cells:,} cells ({size}) of:")
        )
        size = byte_size(group.cells * pool.shape.bytes_per_cell)
        holders = self._holders(group)
        lines = [f"{self._owners.title(h.owner)} · {state_text(h)}" for h in holders[:_MOST_NAMED]]
        if more := len(holders[_MOST_NAMED:]):
            lines.append(self.tr("and {count} more").format(count=more))
        return "\n".join([pattern.format(cells=group.cells, size=size), *lines])

    def _group_at(self, at: QPoint) -> CellGroup | None:
        row = min(max(0, at.y() - self._top) // self._pitch, self._rows - 1)
        number = at.x() // self._pitch * self._rows + row
        return self._squares[number] if 0 <= number < len(self._squares) else None

    def _holders(self, group: CellGroup) -> list[SequenceStats]:
        return [row for owner, row in self._sequences.items() if owner in group.owners]

    def _color(self, owner: str) -> QColor:
        return owner_color(self.theme, self._owners.look(owner))

    def _draw_group(self, painter: QPainter, group: CellGroup, boxes: list[QRect]) -> None:
        holders = self._holders(group)
        is_shared = len(holders) > 1
        color = QColor(self.theme.colors.muted) if is_shared else self._color(holders[0].owner)
        is_running = any(holder.state in RUNNING for holder in holders)
        # Having no colour of their own, API requests would pass for shared cells.
        is_api = not is_shared and holders[0].priority is Priority.API
        (_dot if is_api else _fill)(painter, boxes, color if is_running else faded(color))
        if not is_running and any(holder.keep_warm for holder in holders):
            painter.setPen(color)
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawRects([QRectF(box).adjusted(0.5, 0.5, -0.5, -0.5) for box in boxes])

    def _draw_label(self, painter: QPainter, group: CellGroup, left: int, right: int) -> None:
        """A dot for each owner, and as many words as fit before the next group's label."""
        holders = self._holders(group)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(Qt.PenStyle.NoPen)
        for holder in holders[: (right - left) // _DOT]:
            painter.setBrush(self._color(holder.owner))
            painter.drawEllipse(left + 1, 5, _DOT - 2, _DOT - 2)
            left += _DOT
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        shared = self.tr("{cells:,} cells shared by {count}")
        text = (
            shared.format(cells=group.cells, count=len(holders))
            if len(holders) > 1
            else self._owners.title(holders[0].owner)
        )
        if (room := right - left - 4) > 3 * _DOT:
            text = painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, room)
            painter.setPen(QColor(self.theme.colors.muted))
            flags = Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextSingleLine
            painter.drawText(QRect(left + 3, 0, room, self._top - 3), flags, text)


def _fill(painter: QPainter, boxes: list[QRect], color: QColor) -> None:
    if boxes:
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(color)
        painter.drawRects(boxes)


def _dot(painter: QPainter, boxes: list[QRect], color: QColor) -> None:
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(color)
    for box in boxes:
        painter.drawEllipse(box)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
