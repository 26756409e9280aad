"""The table of sequences, and what can be done to the chosen one."""

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QToolButton

from antiphon.services.pool_figures import RUNNING
from antiphon.services.telemetry import Telemetry
from antiphon.services.telemetry_rows import sequence_rows
from antiphon.ui.dashboard.board.card import Card
from antiphon.ui.dashboard.board.table import SequenceTable
from antiphon.ui.dashboard.owners import Owners
from antiphon.ui.theme import Theme


class SequencesCard(Card):
    acted = Signal()

    def __init__(self, theme: Theme, owners: Owners) -> None:
        super().__init__()
        self.name(self.tr("Sequences"))
        self._theme, self._owners = theme, owners
        self.table = SequenceTable(theme, owners)
        self.table.setIconSize(QSize(10, 10))
        self.table.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        self.table.itemSelectionChanged.connect(self._enable)
        self.column.addWidget(self.table, 1)
        self.keep_warm = self._add_button(self.tr("Keep warm"), "push-pin")
        self.evict = self._add_button(self.tr("Evict"), "eject")
        self.stop = self._add_button(self.tr("Stop"), "stop")
        self.keep_warm.defaultAction().setCheckable(True)

    def show_sequences(self, telemetry: Telemetry) -> None:
        rows = list(sequence_rows(telemetry, self._owners.kept_warm()))
        self.table.show_rows(rows, several_models=len(telemetry.pools) > 1)
        self._enable()

    def _add_button(self, caption: str, icon: str) -> QToolButton:
        action = QAction(self._theme.icon(icon), caption, self)
        button = QToolButton(toolButtonStyle=Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        button.setDefaultAction(action)
        action.triggered.connect(lambda: self._act(button))
        self.table.addAction(action)
        self.heading.addWidget(button)
        return button

    def _act(self, button: QToolButton) -> None:
        if row := self.table.chosen:
            owner = row.stats.owner
            if button is self.keep_warm:
                self._owners.keep_warm(owner, button.defaultAction().isChecked())
            else:
                (self._owners.evict if button is self.evict else self._owners.stop)(owner)
            self.acted.emit()

    def _enable(self) -> None:
        stats = row.stats if (row := self.table.chosen) else None
        is_warm = stats and self._owners.kept_warm().get(stats.owner)
        self.keep_warm.defaultAction().setEnabled(is_warm is not None)
        self.keep_warm.defaultAction().setChecked(bool(is_warm))
        can_evict = stats and stats.sequence_id is not None and stats.state not in RUNNING
        self.evict.defaultAction().setEnabled(bool(can_evict))
        self.stop.defaultAction().setEnabled(bool(stats and stats.state))
