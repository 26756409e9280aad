"""What the models, the process and the machine hold."""

from collections.abc import Iterator
from typing import NamedTuple

from PySide6.QtCore import QRect, QRectF, Qt
from PySide6.QtGui import QColor, QPainter

from antiphon.services.pool_figures import part_of
from antiphon.services.telemetry import Telemetry
from antiphon.services.telemetry_memory import MachineUse, footprint_of, used_vram_bytes
from antiphon.ui.dashboard import words
from antiphon.ui.dashboard.board.card import Card
from antiphon.ui.dashboard.chart import Chart
from antiphon.ui.dashboard.words import size_text
from antiphon.ui.theme import Theme

_TALLEST_LINE = 24
_BAR_WIDTH = 64


class Line(NamedTuple):
    name: str
    value: str
    # From 0 to 1, for a bar.
    part: float | None = None


class _Lines(Chart):
    lines: tuple[Line, ...] = ()

    def draw(self, painter: QPainter) -> None:
        colors, middle = self.theme.colors, Qt.AlignmentFlag.AlignVCenter
        pitch = min(_TALLEST_LINE, self.height() // max(1, len(self.lines)))
        for number, line in enumerate(self.lines):
            area = QRect(0, number * pitch, self.width(), pitch)
            painter.setPen(QColor(colors.muted))
            painter.drawText(area, middle, line.name)
            painter.setPen(QColor(colors.text))
            painter.drawText(area, middle | Qt.AlignmentFlag.AlignRight, line.value)
            if line.part is not None:
                bar = QRectF(self.width() * 0.42, area.center().y() - 1, _BAR_WIDTH, 4)
                painter.fillRect(bar, QColor(colors.border))
                bar.setWidth(_BAR_WIDTH * line.part)
                painter.fillRect(bar, QColor(colors.accent))


class MemoryCard(Card):
    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self.name(self.tr("Memory"))
        self.view = _Lines(theme, self.title.text(), 0)
        self.column.addWidget(self.view, 1)

    def show_memory(self, telemetry: Telemetry, machine: MachineUse | None) -> None:
        lines = (*self._models(telemetry), *self._process(telemetry), *self._machine(machine))
        if lines != self.view.lines:
            self.view.lines = lines
            self.view.setMinimumHeight(len(lines) * self.fontMetrics().height())
            self.view.setAccessibleDescription("; ".join(f"{n}: {v}" for n, v, _ in lines))
            self.view.update()

    def _models(self, telemetry: Telemetry) -> Iterator[Line]:
        taken, pools = footprint_of(telemetry.models.values()), telemetry.figures().values()
        yield Line(self.tr("Weights"), _amount(taken.weights))
        if taken.projector:
            yield Line(self.tr("Projector"), size_text(taken.projector))
        allocated = sum(pool.allocated_bytes for pool in pools)
        yield _part(self.tr("KV in use"), sum(pool.used_bytes for pool in pools), allocated)
        if taken.window_kv:
            yield _part(self.tr("Window KV in use"), telemetry.used_window_bytes, taken.window_kv)
        yield Line(self.tr("Recurrent state"), _amount(taken.recurrent))
        yield Line(self.tr("Compute buffers"), _amount(taken.compute + taken.output))
        yield Line(self.tr("Disk cache"), size_text(telemetry.disk_bytes))

    def _process(self, telemetry: Telemetry) -> Iterator[Line]:
        memory = telemetry.memory
        yield Line(self.tr("Process now"), size_text(memory.now))
        sizes = f"{size_text(memory.average)} · {size_text(memory.peak())}"
        yield Line(self.tr("Average and peak"), sizes)

    def _machine(self, machine: MachineUse | None) -> Iterator[Line]:
        ram = (machine.used_ram_bytes, machine.ram_bytes) if machine else (None, None)
        yield _part(self.tr("System RAM"), *ram)
        for gpu in machine.gpus if machine else ():
            name = self.tr("{device} memory").format(device=gpu.name)
            yield _part(name, used_vram_bytes(gpu), gpu.total_bytes)
            busy = gpu.utilisation
            text = words.unknown() if busy is None else words.percent(busy)
            yield Line(self.tr("{device} busy").format(device=gpu.name), text, busy)
        if not (machine and machine.gpus):
            yield Line(self.tr("VRAM and GPU use"), words.unknown())


def _amount(size: int) -> str:
    return size_text(size) if size else words.NOTHING


def _part(name: str, used: int | None, total: int | None) -> Line:
    if total is None:
        return Line(name, words.unknown())
    text = words.part_text(size_text(used), size_text(total)) if total else words.NOTHING
    return Line(name, text, None if used is None else part_of(used, total))
