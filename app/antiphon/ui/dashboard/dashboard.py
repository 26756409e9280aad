"""The column beside the tabs. It reads Telemetry's frozen values, and never calls llama."""

from itertools import islice
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox, QHBoxLayout, QLabel, QToolButton, QVBoxLayout, QWidget

from antiphon.core.report import PoolSnapshot
from antiphon.services.pool_figures import PoolFigures
from antiphon.services.telemetry import Telemetry
from antiphon.ui.dashboard import words
from antiphon.ui.dashboard.live import LiveView
from antiphon.ui.dashboard.owners import Owners
from antiphon.ui.dashboard.pool_map import PoolMap
from antiphon.ui.dashboard.sequences import SequenceList
from antiphon.ui.dashboard.speed_plot import SpeedPlot
from antiphon.ui.dashboard.step_strip import StepStrip
from antiphon.ui.figures import byte_size
from antiphon.ui.plain_text import ElidedLabel, plain_label
from antiphon.ui.theme import Theme


class Dashboard(LiveView):
    def __init__(self, telemetry: Telemetry, theme: Theme, owners: Owners) -> None:
        super().__init__(telemetry, owners)
        self.speed = plain_label(role="title")
        self.expand = QToolButton()
        self.expand.setIcon(theme.icon("arrows-out-simple"))
        self.expand.setToolTip(self.tr("Full dashboard"))
        self.expand.setAccessibleName(self.expand.toolTip())
        self.memory = ElidedLabel(role="muted")
        self.step_summary = ElidedLabel(role="muted")
        self.pool_use = ElidedLabel(role="muted")
        self.pool_bytes = ElidedLabel(role="muted")
        self.sequence_use = ElidedLabel(role="muted")
        self.pool_choice = QComboBox()
        self.pool_choice.setAccessibleName(self.tr("Model whose pool is shown"))
        self.pool_choice.setMinimumWidth(100)
        self.pool_choice.activated.connect(self._pick_pool)
        self._picked: Path | None = None
        self._listed: list[Path] = []
        self.pool_choice.hide()
        self.plot = SpeedPlot(theme, self.tr("Tokens a second"), telemetry)
        self.strip = StepStrip(theme, owners, pitch=6)
        self.pool_map = PoolMap(theme, owners, pitch=8, rows=7)
        self.sequences = SequenceList(theme, self.tr("Sequences"), owners)
        self._lay_out()

    def refresh(self) -> None:
        telemetry = self.telemetry
        self.speed.setText(f"{telemetry.speed:,.0f}")
        if telemetry.steps:
            self.step_summary.setText(words.step_text(telemetry.steps[-1]))
        self._show_pool(self._chosen_pool())
        self.plot.update()
        self.strip.show_steps(telemetry)

    def show_memory(self) -> None:
        self.memory.setText(byte_size(self.telemetry.memory.now))

    def _lay_out(self) -> None:
        self.setAccessibleName(self.tr("Dashboard"))
        self.setMinimumWidth(250)
        figures = QVBoxLayout()
        figures.setContentsMargins(8, 0, 8, 0)
        figures.setSpacing(6)
        speed = QHBoxLayout()
        speed.addWidget(self.speed)
        speed.addWidget(ElidedLabel(self.tr("tokens a second, all tabs"), "muted"), 1)
        speed.addWidget(self.expand)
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

    def _pick_pool(self, index: int) -> None:
        self._picked = self._listed[index]
        self.refresh()

    def _chosen_pool(self) -> PoolSnapshot | None:
        """The one that was picked, or else the one that is at work."""
        pools, choice = self.telemetry.pools, self.pool_choice
        shown = self._listed[choice.currentIndex()] if self._listed else None
        if self._listed != list(pools):
            self._listed = list(pools)
            choice.clear()
            choice.addItems([model.stem for model in pools])
            choice.setVisible(len(pools) > 1)
        worked = {step.model for step in islice(reversed(self.telemetry.steps), len(pools))}
        for model in (self._picked, *(() if shown in worked else worked), shown, *pools):
            if model in pools:
                choice.setCurrentIndex(self._listed.index(model))
                return pools[model]
        return None

    def _show_pool(self, pool: PoolSnapshot | None) -> None:
        figures = pool and PoolFigures.of(pool)
        self.pool_map.show_pool(pool if figures and figures.cells else None)
        self.sequences.show_sequences(pool.sequences if pool else ())
        if not figures:
            self.pool_use.clear()
            self.sequence_use.clear()
            self.pool_bytes.setText(words.no_model())
            return
        cells = words.cells_text(figures.used_cells, figures.cells)
        self.pool_use.setText(cells if figures.cells else "")
        size = words.part_text(byte_size(figures.used_bytes), byte_size(figures.allocated_bytes))
        if figures.shared_cells:
            size += "   ■ " + self.tr("{cells:,} shared").format(cells=figures.shared_cells)
        self.pool_bytes.setText(size if figures.cells else self.tr("This model needs no cells."))
        self.sequence_use.setText(words.ids_text(figures.held_ids, figures.ids))


def _add_section(column: QVBoxLayout, title: str, summary: QLabel, *contents: QWidget) -> None:
    summary.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
    heading = QHBoxLayout()
    heading.addWidget(plain_label(title, "section"))
    heading.addWidget(summary, 1)
    column.addSpacing(8)
    column.addLayout(heading)
    for widget in contents:
        column.addWidget(widget)
