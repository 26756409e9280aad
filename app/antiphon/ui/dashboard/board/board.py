"""Lays the cards out, and feeds them."""

import time
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QHBoxLayout, QPushButton, QStackedWidget, QVBoxLayout

from antiphon.core.errors import AntiphonError
from antiphon.services.telemetry import Telemetry
from antiphon.services.telemetry_export import tables_of, write_tables
from antiphon.services.telemetry_memory import MachineUse, read_machine
from antiphon.services.telemetry_rows import sequence_rows
from antiphon.services.workers import Workers
from antiphon.ui.dashboard.board.events import EventsCard
from antiphon.ui.dashboard.board.log import LogCard
from antiphon.ui.dashboard.board.memory import MemoryCard
from antiphon.ui.dashboard.board.plots import PlotsCard
from antiphon.ui.dashboard.board.pools import Pools
from antiphon.ui.dashboard.board.sequences import SequencesCard
from antiphon.ui.dashboard.board.steps import StepsCard
from antiphon.ui.dashboard.board.totals import TotalsRow
from antiphon.ui.dashboard.live import LiveView
from antiphon.ui.dashboard.owners import Owners
from antiphon.ui.dialogs import ask_for_path
from antiphon.ui.notice import Notice
from antiphon.ui.theme import Theme

_MACHINE_POLL_S = 3
_NARROWEST = 1180
_LOWEST_ROW = 170


class Board(LiveView):
    def __init__(
        self, telemetry: Telemetry, theme: Theme, owners: Owners, workers: Workers, log_file: Path
    ) -> None:
        super().__init__(telemetry, owners)
        self._workers = workers
        self._machine: MachineUse | None = None
        self._next_poll_at = 0.0
        self.back = QPushButton(theme.icon("arrow-left", "text"), self.tr("Chats"))
        self.export = QPushButton(theme.icon("export", "text"), self.tr("Export…"))
        self.notice = Notice(theme)
        self.totals = TotalsRow()
        self.pools = Pools(theme, owners)
        self.steps = StepsCard(theme, owners)
        self.sequences = SequencesCard(theme, owners)
        self.memory = MemoryCard(theme)
        self.plots = PlotsCard(theme)
        self.events = EventsCard(theme, owners)
        self.log = LogCard(log_file, workers)
        self._plots_or_log = QStackedWidget()
        self._lay_out()
        self.export.clicked.connect(self._ask_where_to_export)
        self.sequences.acted.connect(self.refresh_quickly)
        self.events.log_button.toggled.connect(self._plots_or_log.setCurrentIndex)
        theme.changed.connect(self.refresh_soon)

    def refresh(self) -> None:
        telemetry = self.telemetry
        self.totals.show_totals(telemetry)
        self.pools.show_pools(telemetry.pools)
        self.steps.show_steps(telemetry)
        self.sequences.show_sequences(telemetry)
        self.plots.show_history(telemetry.history)
        self.events.show_events(telemetry)

    def show_memory(self) -> None:
        self.memory.show_memory(self.telemetry, self._machine)
        if time.monotonic() >= self._next_poll_at:
            self._next_poll_at = time.monotonic() + _MACHINE_POLL_S
            self._workers.spawn(self._poll_machine())

    async def _poll_machine(self) -> MachineUse:
        self._machine = await self._workers.run(read_machine, bool(self.telemetry.models))
        self.memory.show_memory(self.telemetry, self._machine)
        return self._machine

    def _ask_where_to_export(self) -> None:
        ask_for_path(
            self,
            self.tr("Export the dashboard"),
            "CSV (*.csv);;JSON (*.json)",
            lambda target: self._workers.spawn(self._export(target)),
            start=Path.home() / "antiphon-dashboard.csv",
            saving=True,
        )

    async def _export(self, target: Path) -> None:
        machine = await self._poll_machine()
        rows = sequence_rows(self.telemetry, self.owners.kept_warm())
        tables = tables_of(self.telemetry, machine, rows, self.owners.title)
        try:
            await self._workers.run(write_tables, tables, target)
        except AntiphonError as error:
            self.notice.show_problem(error.problem)
        else:
            self.notice.show_note(self.tr("Exported to {path}.").format(path=target))

    def _lay_out(self) -> None:
        self.setAccessibleName(self.tr("Full dashboard"))
        self.setMinimumWidth(_NARROWEST)
        self._plots_or_log.addWidget(self.plots)
        self._plots_or_log.addWidget(self.log)
        top = QHBoxLayout()
        top.addWidget(self.back, 0, Qt.AlignmentFlag.AlignVCenter)
        top.addWidget(self.totals, 1)
        top.addWidget(self.export, 0, Qt.AlignmentFlag.AlignVCenter)
        grid = QGridLayout()
        cards = (
            self.pools,
            self.steps,
            self.sequences,
            self.memory,
            self._plots_or_log,
            self.events,
        )
        for number, card in enumerate(cards):
            # Each gets its share of the room, whatever it holds.
            policy = card.sizePolicy().Policy
            card.setSizePolicy(policy.Ignored, policy.Preferred if number < 2 else policy.Ignored)
            grid.addWidget(card, *divmod(number, 2))
        grid.setColumnStretch(0, 7)
        grid.setColumnStretch(1, 3)
        for row, share in ((1, 13), (2, 10)):
            grid.setRowStretch(row, share)
            grid.setRowMinimumHeight(row, _LOWEST_ROW * share // 10)
        column = QVBoxLayout(self)
        column.setContentsMargins(10, 8, 10, 10)
        column.setSpacing(8)
        column.addLayout(top)
        column.addWidget(self.notice)
        column.addLayout(grid, 1)
