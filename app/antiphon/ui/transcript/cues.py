"""Painting what depends on the pointer and the keyboard: marks and buttons."""

from dataclasses import dataclass

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter

from antiphon.ui.transcript.actions import VERSION_STEPS, Action, faces
from antiphon.ui.transcript.buttons import WHOLE_ROW, Button, version_text
from antiphon.ui.transcript.canvas import Canvas
from antiphon.ui.transcript.decor import paint_icon, rounded
from antiphon.ui.transcript.formats import SMALL_EMS
from antiphon.ui.transcript.page import Place, Placed


@dataclass(slots=True)
class Cues:
    # Messages: picked by the keyboard, jumped to, and under the pointer.
    marked: int | None = None
    flashed: int | None = None
    pointed: int | None = None
    hovered: Button | None = None
    # The button that has just copied.
    ticked: tuple[Place, Action | None] | None = None


def paint_marks(painter: QPainter, canvas: Canvas, cues: Cues) -> None:
    look, page, width = canvas.look, canvas.page, canvas.viewport().width()
    accent = look.colors.accent
    for index, opacity, edge in ((cues.flashed, 0.18, ""), (cues.marked, 0, accent)):
        if index is None or index not in page.sections:
            continue
        top = canvas.view.box(page.start_of(index)).top() - look.px(1)
        bottom = canvas.view.box(page.start_of(index + 1) - 1).bottom() + look.px(0.2)
        margin = max(2, look.side_margin(width) - look.px(0.8))
        area = QRectF(margin, top, width - 2 * margin, bottom - top)
        rounded(painter, area, look.px(0.6), look.wash(accent, opacity), edge)


def paint_button(
    painter: QPainter, canvas: Canvas, cues: Cues, button: Button, placed: Placed
) -> None:
    look, action = canvas.look, button.action
    if action is None:
        painter.setFont(look.font(SMALL_EMS))
        painter.setPen(QColor(look.colors.muted))
        painter.drawText(button.area, Qt.AlignmentFlag.AlignCenter, version_text(placed))
        return
    in_focus = button.place.message in (cues.pointed, cues.marked, len(canvas.page.entries) - 1)
    lasting = action in VERSION_STEPS or action is Action.COPY_CODE
    if action in WHOLE_ROW.values() or not (in_focus or lasting):
        return
    hovered = button.enabled and button == cues.hovered
    if hovered:
        rounded(painter, button.area, look.px(0.4), look.colors.hover)
    name, color = faces()[action].icon, "text" if hovered else "muted"
    if button[:2] == cues.ticked:
        name, color = "check", "success"
    paint_icon(painter, look, button.area.center(), name, color if button.enabled else "border")
