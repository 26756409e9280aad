"""One line in the status bar, for when the dashboard is closed."""

from PySide6.QtWidgets import QHBoxLayout, QToolButton

from antiphon.services.telemetry import Telemetry
from antiphon.ui.dashboard import words
from antiphon.ui.dashboard.live import LiveView
from antiphon.ui.dashboard.owners import Owners
from antiphon.ui.dashboard.pool_map import PoolMap
from antiphon.ui.figures import byte_size
from antiphon.ui.plain_text import ElidedLabel, plain_label
from antiphon.ui.theme import Theme

_MAP_WIDTH = 200


class StatusStrip(LiveView):
    def __init__(self, telemetry: Telemetry, theme: Theme, owners: Owners) -> None:
        super().__init__(telemetry, owners)
        self.summary = ElidedLabel(role="muted")
        self.memory = plain_label(role="muted")
        self.pool_map = PoolMap(theme, owners, pitch=6, rows=2)
        self.pool_map.setFixedWidth(_MAP_WIDTH)
        self.reopen = QToolButton()
        self.reopen.setIcon(theme.icon("activity"))
        self.reopen.setToolTip(self.tr("Show the dashboard"))
        self.reopen.setAccessibleName(self.reopen.toolTip())
        row = QHBoxLayout(self)
        row.setContentsMargins(10, 0, 4, 0)
        row.setSpacing(12)
        row.addWidget(self.pool_map)
        row.addWidget(self.summary, 1)
        row.addWidget(self.memory)
        row.addWidget(self.reopen)

    def refresh(self) -> None:
        """The map is of the fullest pool, and the figures are of all together."""
        figures = self.telemetry.figures()
        fullest = max(figures, key=lambda model: figures[model].use or 0, default=None)
        self.pool_map.setVisible(bool(fullest and figures[fullest].cells))
        if fullest is None:
            self.summary.setText(words.no_model())
            return
        self.pool_map.show_pool(self.telemetry.pools[fullest])
        used, cells, running, queued = (
            sum(getattr(each, field) for each in figures.values())
            for field in ("used_cells", "cells", "running", "queued")
        )
        requests = self.tr("{running} running, {queued} waiting")
        parts = (
            words.cells_text(used, cells) if cells else "",
            requests.format(running=running, queued=queued),
            words.speed_text(self.telemetry.speed),
        )
        self.summary.setText("  ·  ".join(filter(None, parts)))

    def show_memory(self) -> None:
        size = byte_size(self.telemetry.memory.now)
        self.memory.setText(self.tr("Memory {size}").format(size=size))
