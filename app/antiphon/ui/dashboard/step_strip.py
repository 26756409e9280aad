"""The last decode calls, one column each, split by the tabs that shared it."""

import math
from functools import cache

from PySide6.QtCore import QPoint, QRectF, Qt
from PySide6.QtGui import QColor, QPainter

from antiphon.core.report import DecodeStep, StepShare
from antiphon.services.telemetry import Telemetry
from antiphon.ui.dashboard.chart import Chart, faded, owner_color
from antiphon.ui.dashboard.owners import Owners
from antiphon.ui.dashboard.words import step_text
from antiphon.ui.theme import Theme

_TALLEST_TOKEN = 12
_GAP = 2
_MOST_NAMED = 16


class StepStrip(Chart):
    """Decoded tokens are solid, prompts pale, and drafts thin."""

    def __init__(self, theme: Theme, owners: Owners, pitch: int) -> None:
        super().__init__(theme, "", 50)
        self.setAccessibleName(self.tr("Decode steps"))
        self._owners, self._pitch = owners, pitch
        self._kept: list[DecodeStep] = []

    def show_steps(self, telemetry: Telemetry) -> None:
        self._kept = list(telemetry.steps)
        self.update()

    def draw(self, painter: QPainter) -> None:
        floor, steps, width = self.height() - 1, self._steps(), self._pitch - _GAP
        painter.fillRect(0, floor, self.width(), 1, QColor(self.theme.colors.border))
        if not steps:
            painter.setPen(QColor(self.theme.colors.muted))
            hint = self.tr("Tabs that reply at the same time share each step.")
            painter.drawText(self.rect(), Qt.TextFlag.TextWordWrap, hint)
        tallest = max((sum(map(_height, step.shares)) for step in steps), default=0)
        unit = min(_TALLEST_TOKEN, floor / (tallest or 1))
        blocks: dict[tuple[str, bool], list[QRectF]] = {}
        for column, step in enumerate(steps):
            left, top = column * self._pitch, float(floor)
            for share in sorted(step.shares, key=lambda share: share.sequence_id):
                height = unit * _weight(share.prefill_tokens + share.decode_tokens)
                drafted = unit * _weight(share.draft_tokens)
                top -= height + drafted
                alike = blocks.setdefault((share.owner, share.prefill_tokens > 0), [])
                alike.append(QRectF(left, top + drafted, width, height - (unit > 3)))
                if drafted:
                    alike.append(QRectF(left + width / 2 - 1, top, 2, drafted))
        painter.setPen(Qt.PenStyle.NoPen)
        for (owner, is_prefill), alike in blocks.items():
            color = owner_color(self.theme, self._owners.look(owner))
            painter.setBrush(faded(color) if is_prefill else color)
            painter.drawRects(alike)

    def explain(self, at: QPoint) -> str:
        steps, column = self._steps(), at.x() // self._pitch
        if column >= len(steps):
            return ""
        step = steps[column]
        heading = f"{step.model.stem} · {step_text(step)}"
        return "\n".join([heading, *map(self._share_text, step.shares[:_MOST_NAMED])])

    def _steps(self) -> list[DecodeStep]:
        return self._kept[-max(1, self.width() // self._pitch) :]

    def _share_text(self, share: StepShare) -> str:
        if share.prefill_tokens:
            pattern = self.tr("{title}: {prefill:,} prefilled")
        elif share.draft_tokens:
            pattern = self.tr("{title}: {decode} decoded, {draft} drafted, {accepted} accepted")
        else:
            pattern = self.tr("{title}: {decode} decoded")
        return pattern.format(
            title=self._owners.title(share.owner),
            prefill=share.prefill_tokens,
            decode=share.decode_tokens,
            draft=share.draft_tokens,
            accepted=share.accepted_tokens,
        )


def _height(share: StepShare) -> float:
    return _weight(share.prefill_tokens + share.decode_tokens) + _weight(share.draft_tokens)


@cache
def _weight(tokens: int) -> float:
    """Logarithmic, or one chunk of a prompt would flatten every reply beside it."""
    return 1 + math.log10(tokens) if tokens else 0
