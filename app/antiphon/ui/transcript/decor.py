"""What is painted under the text, since Qt's rich text has no rounded corners."""

from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainter, QPen

from antiphon.markup.flatten import BULLET, DONE, TO_DO
from antiphon.ui.transcript.entry import is_streaming
from antiphon.ui.transcript.formats import CHIP_ICON_EMS, FOLD_ICON_EMS, ink
from antiphon.ui.transcript.look import Look
from antiphon.ui.transcript.page import Placed
from antiphon.ui.transcript.rows import Kind, Row, level_width
from antiphon.ui.transcript.thumbnails import paint_thumbnail

_PANELS = {
    Kind.CODE_TITLE: Kind.CODE,
    Kind.CODE: Kind.CODE,
    Kind.TYPED: Kind.TYPED,
    Kind.SHOW_MORE: Kind.TYPED,
}
_BOX_ICONS = {TO_DO: "square", DONE: "check-square-fill"}


class Boxed(NamedTuple):
    placed: Placed
    # Around the row's text, and as wide as the row may be.
    box: QRectF
    baseline: float


def paint_decor(painter: QPainter, rows: Sequence[Boxed]) -> None:
    """`rows` must reach well past what is being repainted, or panels would end in sight."""
    titles = 0

    def panel_of(boxed: Boxed) -> tuple[Kind | None, int]:
        nonlocal titles
        titles += boxed.placed.row.kind is Kind.CODE_TITLE
        return _PANELS.get(boxed.placed.row.kind), titles

    for (kind, _), group in groupby(rows, panel_of):
        if kind:
            _paint_panel(painter, kind, list(group))
    above: Boxed | None = None
    for boxed in rows:
        if boxed.placed.row.nesting:
            _paint_nesting(painter, boxed, above)
        _paint_ornament(painter, boxed.placed, boxed.box)
        above = boxed


def rounded(
    painter: QPainter, area: QRectF, radius: float, fill: QColor | str, edge: str = ""
) -> None:
    painter.setBrush(QColor(fill))
    painter.setPen(QPen(QColor(edge), 1) if edge else QPen(Qt.PenStyle.NoPen))
    inset = 0.5 if edge else 0
    painter.drawRoundedRect(
        QRectF(area.toRect()).adjusted(inset, inset, -inset, -inset), radius, radius
    )


def paint_icon(painter: QPainter, look: Look, centre: QPointF, name: str, color: str) -> None:
    size = look.px(1.14)
    area = QRectF(centre.x() - size / 2, centre.y() - size / 2, size, size)
    look.icon(name, color).paint(painter, area.toRect())


def _paint_panel(painter: QPainter, kind: Kind, rows: list[Boxed]) -> None:
    first, top, _ = rows[0]
    look, area = first.row.look, top.united(rows[-1].box)
    colors = look.colors
    if kind is Kind.TYPED:
        area.adjust(0, -look.px(0.65), 0, look.px(0.65))
        rounded(painter, area, look.px(0.95), colors.user_background)
        return
    area.adjust(0, -look.px(0.55), 0, look.px(0.75))
    rounded(painter, area, look.px(0.6), colors.code_background, colors.border)
    if first.row.kind is Kind.CODE_TITLE:
        _paint_line(painter, look, area, top.bottom() + look.px(0.5))


def _paint_line(painter: QPainter, look: Look, across: QRectF, y: float) -> None:
    painter.fillRect(QRectF(across.left(), round(y), across.width(), 1), QColor(look.colors.border))


def _paint_ornament(painter: QPainter, placed: Placed, box: QRectF) -> None:
    look, middle = placed.row.look, box.center().y()
    match placed.row.kind:
        case Kind.RULE:
            _paint_line(painter, look, box, middle)
        case Kind.FOLD:
            name = "caret-down" if placed.section.is_unfolded else "caret-right"
            centre = QPointF(box.left() + look.px(FOLD_ICON_EMS) / 3, middle)
            paint_icon(painter, look, centre, name, "muted")
        case Kind.CHIP:
            area = box.adjusted(0, -look.px(0.4), 0, look.px(0.4))
            rounded(painter, area, look.px(0.6), look.colors.raised, look.colors.border)
            centre = QPointF(box.left() + look.padding + look.px(CHIP_ICON_EMS) / 3, middle)
            paint_icon(painter, look, centre, "file-text", "accent")
        case Kind.THUMBNAIL if thumbnail := placed.row.thumbnail:
            paint_thumbnail(painter, placed.row, thumbnail, box)
        case Kind.UNSEEN:
            area = box.adjusted(0, -look.px(0.55), 0, look.px(0.55))
            rounded(painter, area, look.px(0.6), look.wash(look.colors.warning, 0.12))
        case Kind.ACTIONS if is_streaming(placed.section.entry.message):
            size = look.px(0.6)
            dot = QRectF(box.left(), box.bottom() - look.px(1.3), size, size)
            rounded(painter, dot, size / 2, look.colors.accent)


def _paint_nesting(painter: QPainter, boxed: Boxed, above: Boxed | None) -> None:
    """From the text outwards."""
    row, box = boxed.placed.row, boxed.box
    look, outwards = row.look, 1 if row.right_to_left else -1
    edge = box.right() if row.right_to_left else box.left()
    for depth in reversed(range(len(row.nesting))):
        level = row.nesting[depth]
        width = level_width(look, level)
        if level.is_quote:
            top = box.top()
            if above and above.placed.row.nesting[depth : depth + 1] == (level,):
                top = above.box.bottom()
            x = edge + outwards * (width - look.px(0.3)) - 1
            painter.fillRect(
                QRectF(round(x), top, 2, box.bottom() - top).toAlignedRect(),
                QColor(look.colors.border),
            )
        elif level.marker:
            _paint_marker(painter, row, level.marker, QPointF(edge, boxed.baseline), depth)
        edge += outwards * width


def _paint_marker(painter: QPainter, row: Row, marker: str, corner: QPointF, depth: int) -> None:
    """`corner` is where the row's text begins, on its baseline."""
    look, outwards = row.look, 1 if row.right_to_left else -1
    centre = corner + QPointF(outwards * look.px(0.85), -look.px(0.34))
    if marker in _BOX_ICONS:
        paint_icon(
            painter, look, centre, _BOX_ICONS[marker], "accent" if marker == DONE else "muted"
        )
    elif marker == BULLET:
        painter.setPen(QPen(QColor(look.colors.muted), 1))
        painter.setBrush(QColor(Qt.GlobalColor.transparent if depth % 2 else look.colors.muted))
        painter.drawEllipse(centre, look.em * 0.15, look.em * 0.15)
    else:
        text = marker[-1] + marker[:-1] if row.right_to_left else marker
        font = look.font(1.0 if len(marker) < 4 else 0.8)
        gap, width = look.px(0.4), QFontMetricsF(font).horizontalAdvance(text)
        painter.setFont(font)
        painter.setPen(QColor(ink(row)))
        painter.drawText(corner + QPointF(gap if row.right_to_left else -gap - width, 0), text)
