"""Tokens a second over the last minute of work."""

from itertools import groupby

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QPainter

from antiphon.services.telemetry import Telemetry
from antiphon.ui.dashboard.chart import Chart
from antiphon.ui.theme import Theme

# The first samples are spread over at least this many places.
_FEWEST_SAMPLES = 8
_MOST_SAMPLES = 120


class SpeedPlot(Chart):
    def __init__(self, theme: Theme, name: str, telemetry: Telemetry) -> None:
        super().__init__(theme, name, 46)
        self._telemetry = telemetry

    def draw(self, painter: QPainter) -> None:
        colors, floor = self.theme.colors, self.height() - 1
        painter.fillRect(0, floor, self.width(), 1, QColor(colors.border))
        samples = list(self._telemetry.history.samples)[-_MOST_SAMPLES:]
        # Time stands still while no reply is written: a rest of any length is one zero.
        runs = groupby([0.0, *(sample.generated_per_s for sample in samples)], bool)
        speeds = [speed for is_writing, run in runs for speed in (run if is_writing else [0.0])]
        if not (peak := max(speeds)):
            return
        pitch = (self.width() - 4) / max(len(speeds) - 1, _FEWEST_SAMPLES)
        points = [
            QPointF(number * pitch, floor - speed / peak * (floor - 5))
            for number, speed in enumerate(speeds)
        ]
        line, wash = QColor(colors.accent), QColor(colors.accent)
        wash.setAlpha(45)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(wash)
        painter.drawPolygon([*points, QPointF(points[-1].x(), floor)])
        painter.setPen(line)
        painter.setBrush(line)
        painter.drawPolyline(points)
        painter.drawEllipse(points[-1], 2, 2)
