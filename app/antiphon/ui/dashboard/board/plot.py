"""One measure over the last minutes, from zero up."""

from collections.abc import Callable, Sequence
from itertools import chain
from typing import NamedTuple

from PySide6.QtCore import QPoint, QPointF, QRect, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from antiphon.services.telemetry_history import Sample
from antiphon.ui.dashboard.board.timeline import Timeline
from antiphon.ui.dashboard.chart import Chart, faded
from antiphon.ui.dashboard.words import NOTHING, clock_time
from antiphon.ui.theme import Theme


class Measure(NamedTuple):
    title: str
    # A value for each line, or none. The first line is the main one.
    read: Callable[[Sample], Sequence[float]]
    write: Callable[[float], str]
    # The scale reaches at least this, so that next to nothing does not fill the plot.
    least: float = 0


class Plot(Chart):
    def __init__(self, theme: Theme, measure: Measure) -> None:
        super().__init__(theme, measure.title, 56)
        self._measure = measure
        self._timeline = Timeline()
        self._values: list[Sequence[float]] = []

    def show_timeline(self, timeline: Timeline) -> None:
        self._timeline, self._values = timeline, list(map(self._measure.read, timeline.samples))
        self.setAccessibleDescription(self.latest)
        self.update()

    @property
    def latest(self) -> str:
        return self._text(next(filter(None, reversed(self._values)), ()))

    @property
    def top_of_scale(self) -> float:
        """Zero while there is nothing to draw."""
        values = list(chain.from_iterable(self._values))
        return max(self._measure.least, *values) if values else 0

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
        if not (peak := self.top_of_scale):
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
        if not self._values:
            return ""
        number = self._timeline.number_at(at.x() / self.width())
        when = clock_time(self._timeline.samples[number].start)
        return f"{self._measure.title}\n{when} · {self._text(self._values[number])}"

    def _text(self, values: Sequence[float]) -> str:
        return " · ".join(map(self._measure.write, values)) or NOTHING

    def _points(self, line: int, floor: int, scale: float) -> list[QPointF]:
        """Steps, with a corner only where the line moves by a pixel."""
        edges, width = self._timeline.edges, self.width() - 1
        points: list[QPointF] = []
        level = None
        for edge, values in zip(edges, self._values, strict=False):
            if line < len(values) and (y := round(floor - values[line] * scale)) != level:
                x = edge * width
                points += [QPointF(x, y if level is None else level), QPointF(x, y)]
                level = y
        return [*points, QPointF(edges[-1] * width, points[-1].y())]
