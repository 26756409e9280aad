"""How full the context is."""

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QLabel

from antiphon.services.chats.gauge import Gauge
from antiphon.ui.plain_text import plain_tooltip
from antiphon.ui.theme import Theme, set_role

_RING = 13
_NEARLY_FULL = 0.85


class ContextMeter(QLabel):
    """A ring and a percentage. It is hidden while there is no model to count with."""

    def __init__(self, gauge: Gauge, theme: Theme) -> None:
        super().__init__()
        self.tokens = 0
        self._fraction = 0.0
        self._gauge = gauge
        self._theme = theme
        set_role(self, "muted")
        self.setIndent(_RING + 6)
        self.setContentsMargins(0, 0, 4, 0)
        self.setAccessibleName(self.tr("Context in use"))
        self.hide()
        gauge.changed.connect(self._refresh)
        gauge.chat.activity_changed.connect(self._follow_reply)

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint()

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        colors = self._theme.colors
        ink = colors.warning if self._fraction > _NEARLY_FULL else colors.accent
        ring = QRectF(2, (self.height() - _RING) / 2, _RING, _RING)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            track = QColor(colors.muted)
            track.setAlphaF(0.35)
            painter.setPen(QPen(track, 2))
            painter.drawEllipse(ring)
            ink = colors.danger if self._fraction > 1 else ink
            painter.setPen(QPen(QColor(ink), 2, c=Qt.PenCapStyle.RoundCap))
            painter.drawArc(ring, 90 * 16, -round(min(1.0, self._fraction) * 360 * 16))

    def _refresh(self) -> None:
        fill = self._gauge.fill
        self.setVisible(fill is not None)
        if fill:
            self._show(fill.tokens, fill.limit)

    def _follow_reply(self) -> None:
        activity, fill = self._gauge.chat.activity, self._gauge.fill
        if fill and activity and (update := activity.update):
            self._show(update.stats.prompt_tokens + update.stats.generated_tokens, fill.limit)

    def _show(self, tokens: int, limit: int) -> None:
        self.tokens, self._fraction = tokens, tokens / limit
        detail = self.tr("{used} of {limit} tokens of context in use").format(
            used=f"{tokens:,}", limit=f"{limit:,}"
        )
        self.setToolTip(plain_tooltip(detail))
        self.setAccessibleDescription(detail)
        # Setting a new text repaints the ring too.
        self.setText(f"{self._fraction:.0%}")
