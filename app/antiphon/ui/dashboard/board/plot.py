"""One measure over the last minutes, from zero up."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from PySide6.QtCore import QPoint, QPointF, QRect, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from antiphon.services.telemetry_history import Sample
from antiphon.ui.dashboard.chart import Chart, faded
from antiphon.ui.dashboard.words import NOTHING, clock_time
from antiphon.ui.theme import Theme

_SHORTEST_SPAN_S = 4


class Measure(NamedTuple):
    title: str
    # A value for each line, or none. The first line is the main one.
    read: Callable[[Sample], Sequence[float]]
    write: Callable[[float], str]
    # The top of the scale, if it has a natural one.
    full: float = 0


def span_of(samples: Sequence[Sample]) -> tuple[float, float]:
    return samples[0].start, max(samples[-1].end, samples[0].start + _SHORTEST_SPAN_S)


class Plot(Chart):
    def __init__(self, theme: Theme, measure: Measure) -> None:
        super().__init__(theme, measure.title, 56)
        self._measure = measure
        self._samples: Sequence[Sample] = ()
        self._values: list[Sequence[float]] = []

    def show_samples(self, samples: Sequence[Sample]) -> None:
        self._samples, self._values = samples, list(map(self._measure.read, samples))
        self.setAccessibleDescription(self.latest)
        self.update()

    @property
    def latest(self) -> str:
        return self._text(next(filter(None, reversed(self._values)), ()))

    def draw(self, painter: QPainter) -> None:
        colors, floor = self.theme.colors, self.height() - 1
        painter.setFont(self.small_font())
        line = painter.fontMetrics().height()
        heading = QRect(0, 0, self.width(), line)
        painter.setPen(QColor(colors.text))
        taken = painter.drawText(heading, Qt.AlignmentFlag.AlignRight, self.latest).width()
        painter.setPen(QColor(colors.muted))
        room, elide = self.width() - taken - 6, Qt.TextElideMode.ElideRight
        painter.drawText(
            heading, 0, painter.fontMetrics().elidedText(self._measure.title, elide, room)
        )
        painter.fillRect(0, floor, self.width(), 1, QColor(colors.border))
        peak = self._measure.full or max(map(max, filter(None, self._values)), default=0)
        if not (peak and self._samples):
            return
        top = 2 * line
        painter.fillRect(0, top, self.width(), 1, faded(colors.border, 140))
        painter.setPen(faded(colors.muted, 190))
        painter.drawText(heading.translated(0, line), 0, self._measure.write(peak))
        for number in reversed(range(max(map(len, self._values)))):
            color = QColor(colors.accent) if number == 0 else self.theme.tab_color(number + 1)
            points = self._points(number, floor, (floor - top) / peak)
            if number == 0:
                painter.setPen(Qt.PenStyle.NoPen)
                painter.setBrush(faded(color, 45))
                feet = [QPointF(points[end].x(), floor) for end in (-1, 0)]
                painter.drawPolygon(points + feet)
            painter.setPen(QPen(color, 1))
            painter.drawPolyline(points)

    def explain(self, at: QPoint) -> str:
        if not self._samples:
            return ""
        start, end = span_of(self._samples)
        moment = start + (end - start) * at.x() / self.width()
        number = max(0, sum(sample.start <= moment for sample in self._samples) - 1)
        when = clock_time(self._samples[number].start)
        return f"{self._measure.title}\n{when} · {self._text(self._values[number])}"

    def _text(self, values: Sequence[float]) -> str:
        return " · ".join(map(self._measure.write, values)) or NOTHING

    def _points(self, line: int, floor: int, scale: float) -> list[QPointF]:
        """Steps, with a corner only where the line moves by a pixel."""
        start, end = span_of(self._samples)
        pitch = (self.width() - 1) / (end - start)
        points: list[QPointF] = []
        level = None
        for sample, values in zip(self._samples, self._values, strict=True):
            if line < len(values) and (y := round(floor - values[line] * scale)) != level:
                x = (sample.start - start) * pitch
                points += [QPointF(x, y if level is None else level), QPointF(x, y)]
                level = y
        return [*points, QPointF((self._samples[-1].end - start) * pitch, points[-1].y())]
