"""The dashboard reads Telemetry's frozen values, and never calls llama."""

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QComboBox, QHBoxLayout, QLabel, QVBoxLayout, QWidget

from antiphon.core.report import PoolSnapshot
from antiphon.services.telemetry import Telemetry, process_memory_bytes
from antiphon.ui.dashboard.chart import LookUpOwner
from antiphon.ui.dashboard.pool_map import PoolMap
from antiphon.ui.dashboard.sequences import SequenceList
from antiphon.ui.dashboard.speed_plot import SpeedPlot
from antiphon.ui.dashboard.step_strip import StepStrip
from antiphon.ui.figures import byte_size
from antiphon.ui.plain_text import ElidedLabel, plain_caption, plain_label, plain_tooltip
from antiphon.ui.theme import Theme

_REFRESH_MS = 250


class Dashboard(QWidget):
    def __init__(self, telemetry: Telemetry, theme: Theme, look: LookUpOwner) -> None:
        super().__init__()
        self._telemetry = telemetry
        self.speed = plain_label(role="title")
        self.memory = ElidedLabel(role="muted")
        self.step_summary = ElidedLabel(role="muted")
        self.pool_use = ElidedLabel(role="muted")
        self.pool_bytes = ElidedLabel(role="muted")
        self.sequence_use = ElidedLabel(role="muted")
        self.pool_choice = QComboBox()
        self.pool_choice.setAccessibleName(self.tr("Model whose pool is shown"))
        self.pool_choice.setMinimumWidth(100)
        self.pool_choice.activated.connect(self._refresh)
        self.plot = SpeedPlot(theme, self.tr("Tokens a second"), telemetry)
        self.strip = StepStrip(theme, self.tr("Decode steps"), telemetry, look)
        explanation = self.tr(
            "Each column is one pass through the model, shared by the tabs whose colours it has. "
            "Pale blocks are prompts being read."
        )
        self.strip.setToolTip(plain_tooltip(explanation))
        self.pool_map = PoolMap(theme, self.tr("KV pool"), look)
        self.sequences = SequenceList(theme, self.tr("Sequences"), look)
        self._lay_out()
        self._timer = QTimer(self, singleShot=True, interval=_REFRESH_MS)
        self._timer.timeout.connect(self._refresh)
        telemetry.changed.connect(self.refresh_soon)

    def refresh_soon(self) -> None:
        if self.isVisible() and not self._timer.isActive():
            self._timer.start()

    def showEvent(self, _event: QShowEvent) -> None:
        self._refresh()

    def _lay_out(self) -> None:
        self.setAccessibleName(self.tr("Dashboard"))
        self.setMinimumWidth(250)
        figures = QVBoxLayout()
        figures.setContentsMargins(8, 0, 8, 0)
        figures.setSpacing(6)
        speed = QHBoxLayout()
        speed.addWidget(self.speed)
        speed.addWidget(plain_label(self.tr("tokens a second, all tabs"), "muted"), 1)
        figures.addLayout(speed)
        figures.addWidget(self.plot)
        _add_section(figures, self.tr("Decode steps"), self.step_summary, self.strip)
        _add_section(
            figures,
            self.tr("KV pool"),
            self.pool_use,
            self.pool_choice,
            self.pool_map,
            self.pool_bytes,
        )
        _add_section(figures, self.tr("Process memory"), self.memory)
        _add_section(figures, self.tr("Sequences"), self.sequence_use)
        column = QVBoxLayout(self)
        column.setContentsMargins(6, 8, 6, 4)
        column.setSpacing(4)
        column.addLayout(figures)
        column.addWidget(self.sequences, 1)

    def _refresh(self) -> None:
        self.speed.setText(f"{self._telemetry.speed:,.0f}")
        self.memory.setText(byte_size(process_memory_bytes()))
        if self._telemetry.steps:
            step = self._telemetry.steps[-1]
            summary = self.tr("batch of {tabs} · {ms:,.0f} ms")
            self.step_summary.setText(
                summary.format(tabs=len(step.shares), ms=step.duration_s * 1e3)
            )
        self._show_pool(self._chosen_pool())
        self.plot.update()
        self.strip.update()

    def _chosen_pool(self) -> PoolSnapshot | None:
        pools = list(self._telemetry.pools.values())
        names = [plain_caption(pool.model.stem) for pool in pools]
        if names != [self.pool_choice.itemText(at) for at in range(self.pool_choice.count())]:
            self.pool_choice.clear()
            self.pool_choice.addItems(names)
        self.pool_choice.setVisible(len(pools) > 1)
        return pools[self.pool_choice.currentIndex()] if pools else None

    def _show_pool(self, pool: PoolSnapshot | None) -> None:
        if pool != self.pool_map.pool:
            self.pool_map.pool = pool
            self.pool_map.update()
        self.sequences.show_sequences(pool.sequences if pool else ())
        if pool is None:
            self.pool_use.clear()
            self.sequence_use.clear()
            self.pool_bytes.setText(self.tr("No model is loaded."))
            return
        shape = pool.shape
        cells = self.tr("{used:,} of {total:,} cells")
        self.pool_use.setText(cells.format(used=pool.used_cells, total=shape.cells))
        size = self.tr("{used} of {total}").format(
            used=byte_size(pool.used_cells * shape.bytes_per_cell),
            total=byte_size(shape.cells * shape.bytes_per_cell),
        )
        if shared := sum(group.cells for group in pool.groups if len(group.owners) > 1):
            size += "   ■ " + self.tr("{cells:,} cells shared").format(cells=shared)
        self.pool_bytes.setText(size)
        held = sum(sequence.sequence_id is not None for sequence in pool.sequences)
        ids = self.tr("{held} of {total} IDs")
        self.sequence_use.setText(ids.format(held=held, total=shape.sequences))


def _add_section(column: QVBoxLayout, title: str, summary: QLabel, *contents: QWidget) -> None:
    summary.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
    heading = QHBoxLayout()
    heading.addWidget(plain_label(title, "section"))
    heading.addWidget(summary, 1)
    column.addSpacing(8)
    column.addLayout(heading)
    for widget in contents:
        column.addWidget(widget)
