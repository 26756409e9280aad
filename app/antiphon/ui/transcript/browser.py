"""The transcript's answers to the mouse: painted buttons, hovering and links."""

from PySide6.QtCore import QEvent, QPoint, QPointF, Qt, QTimer, QUrl, Signal
from PySide6.QtGui import (
    QCursor,
    QDesktopServices,
    QHelpEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
)
from PySide6.QtWidgets import QToolTip

from antiphon.markup.parser import is_safe_link
from antiphon.ui.plain_text import plain_tooltip
from antiphon.ui.theme import Theme
from antiphon.ui.transcript.actions import VERSION_STEPS, Action, faces, message_actions
from antiphon.ui.transcript.buttons import WHOLE_ROW, Button, buttons_of
from antiphon.ui.transcript.canvas import Canvas
from antiphon.ui.transcript.cues import Cues, paint_button, paint_marks
from antiphon.ui.transcript.decor import Boxed, paint_decor
from antiphon.ui.transcript.footer_rows import facts_of
from antiphon.ui.transcript.inline_code import paint_inline_code
from antiphon.ui.transcript.pacer import Pacer
from antiphon.ui.transcript.page import Place
from antiphon.ui.transcript.rows import Kind
from antiphon.ui.transcript.section import FOOTER

_BRIEFLY_MS = 1400
_WITH_BUTTONS = {Kind.ACTIONS, Kind.CODE_TITLE, Kind.THUMBNAIL, *WHOLE_ROW}


class Browser(Canvas):
    # (Action, Place)
    asked = Signal(object, object)

    def __init__(self, theme: Theme, pacer: Pacer) -> None:
        super().__init__(theme, pacer)
        self.actions_enabled = True
        self.cues = Cues()
        self._held: Button | None = None
        self._brief = QTimer(self, singleShot=True, interval=_BRIEFLY_MS)
        self._brief.timeout.connect(self._end_brief_marks)
        self.anchorClicked.connect(self._open)
        self.highlighted.connect(self._show_target)

    def actions_for(self, index: int) -> dict[Action, bool]:
        entries = self.page.entries
        return message_actions(entries[index], index == len(entries) - 1, self.actions_enabled)

    def buttons(self, top: float, bottom: float) -> list[Button]:
        return [button for boxed in self.boxed_rows(top, bottom) for button in self._buttons(boxed)]

    def mark(self, index: int | None) -> None:
        self.cues.marked = index
        self.viewport().update()

    def flash(self, index: int) -> None:
        self.cues.flashed = index
        self._brief.start()
        self.viewport().update()

    def paintEvent(self, event: QPaintEvent) -> None:
        reach = self.look.px(2.5)
        rows = self.boxed_rows(event.rect().top() - reach, event.rect().bottom() + reach)
        with QPainter(self.viewport()) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            paint_marks(painter, self, self.cues)
            paint_decor(painter, rows)
            for boxed in rows:
                paint_inline_code(painter, self.document(), boxed.placed, self.view.offset)
                for button in self._buttons(boxed):
                    paint_button(painter, self, self.cues, button, boxed.placed)
        super().paintEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if not self._held:
            super().mouseMoveEvent(event)
        if not event.buttons():
            self._point_at(event.position())

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.mark(None)
        self.use_caret(False)
        if not self._hold_button(event):
            if event.button() == Qt.MouseButton.LeftButton:
                self.view.press()
            super().mousePressEvent(event)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if not self._hold_button(event):
            super().mouseDoubleClickEvent(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        held, self._held = self._held, None
        if not held:
            super().mouseReleaseEvent(event)
            self.view.release()
        elif held.enabled and held.area.contains(event.position()):
            if held.action in (Action.COPY, Action.COPY_CODE):
                self.cues.ticked = held[:2]
                self._brief.start()
                self.viewport().update()
            if held.action in VERSION_STEPS:
                # So that the next click finds the arrow under the pointer again.
                self.view.pin(Place(held.place.message, FOOTER))
            self.asked.emit(held.action, held.place)

    def viewportEvent(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Leave:
            self.cues.pointed = self.cues.hovered = None
            self.viewport().update()
        elif isinstance(event, QHelpEvent) and event.type() == QEvent.Type.ToolTip:
            QToolTip.showText(event.globalPos(), plain_tooltip(self._tip_at(event.pos())), self)
            return True
        return super().viewportEvent(event)

    def _tip_at(self, point: QPoint) -> str:
        if (button := self._button_at(QPointF(point))) and button.action:
            attachment = self.page.attachment_at(button.place)
            return faces()[button.action].caption.format(name=attachment and attachment.name)
        for placed, box, _ in self.boxed_rows(point.y(), point.y()):
            reply = placed.section.entry.message.reply
            if reply and placed.row.kind is Kind.STATS and box.contains(point):
                return "\n".join(facts_of(reply))
        return self.anchorAt(point)

    def _buttons(self, boxed: Boxed) -> list[Button]:
        if boxed.placed.row.kind not in _WITH_BUTTONS:
            return []
        return list(
            buttons_of(boxed.placed, boxed.box, self.actions_for(boxed.placed.place.message))
        )

    def _button_at(self, point: QPointF) -> Button | None:
        near = self.buttons(point.y() - self.look.button_size, point.y() + self.look.button_size)
        return next((button for button in near if button.area.contains(point)), None)

    def _hold_button(self, event: QMouseEvent) -> bool:
        is_left = event.button() == Qt.MouseButton.LeftButton
        self._held = self._button_at(event.position()) if is_left else None
        return self._held is not None

    def _point_at(self, point: QPointF) -> None:
        place = self.page.place_of(self.cursorForPosition(point.toPoint()).position())
        button = self._button_at(point)
        pointed = button.place.message if button else place and place.message
        if (pointed, button) != (self.cues.pointed, self.cues.hovered):
            self.cues.pointed, self.cues.hovered = pointed, button
            self.viewport().update()
        shape = Qt.CursorShape.ArrowCursor if button else Qt.CursorShape.IBeamCursor
        if (button and button.enabled) or self.anchorAt(point.toPoint()):
            shape = Qt.CursorShape.PointingHandCursor
        self.viewport().setCursor(shape)

    def _end_brief_marks(self) -> None:
        self.cues.flashed = self.cues.ticked = None
        self.viewport().update()

    def _open(self, address: QUrl) -> None:
        if is_safe_link(address.toString()):
            QDesktopServices.openUrl(address)

    def _show_target(self, address: QUrl) -> None:
        """Encoded, so that a look-alike host shows as what it is."""
        QToolTip.showText(QCursor.pos(), plain_tooltip(address.toEncoded().toStdString()), self)
