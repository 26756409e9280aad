"""The last decode calls, one column each, split by the tabs that shared it."""

import math

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter

from antiphon.core.report import StepShare
from antiphon.services.telemetry import Telemetry
from antiphon.ui.dashboard.chart import Chart, LookUpOwner
from antiphon.ui.theme import Theme

_PITCH = 6
_TALLEST_TOKEN = 12


class StepStrip(Chart):
    def __init__(self, theme: Theme, name: str, telemetry: Telemetry, look: LookUpOwner) -> None:
        super().__init__(theme, name, 50)
        self._telemetry, self._look = telemetry, look

    def draw(self, painter: QPainter) -> None:
        floor = self.height() - 1
        painter.fillRect(0, floor, self.width(), 1, QColor(self.theme.colors.border))
        steps = list(self._telemetry.steps)[-(self.width() // _PITCH) :]
        if not steps:
            painter.setPen(QColor(self.theme.colors.muted))
            hint = self.tr("Tabs that reply at the same time share each step.")
            painter.drawText(self.rect(), Qt.TextFlag.TextWordWrap, hint)
        tallest = max((sum(map(_weight, step.shares)) for step in steps), default=0)
        unit = min(_TALLEST_TOKEN, floor / (tallest or 1))
        owners = {share.owner for step in steps for share in step.shares}
        colors = {owner: self.owner_color(self._look(owner)) for owner in owners}
        for column, step in enumerate(steps):
            top = float(floor)
            for share in sorted(step.shares, key=lambda share: share.sequence_id):
                height = unit * _weight(share)
                top -= height
                color = colors[share.owner]
                color.setAlpha(110 if share.prefill_tokens else 255)
                block = QRectF(column * _PITCH, top, _PITCH - 2, height - (unit > 3))
                painter.fillRect(block, color)


def _weight(share: StepShare) -> float:
    """Logarithmic, or one chunk of a prompt would flatten every reply beside it."""
    return 1 + math.log10(max(1, share.prefill_tokens + share.decode_tokens))
