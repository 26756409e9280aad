"""A row for each tab that holds a sequence ID or waits for one."""

from collections.abc import Iterable

from antiphon.core.report import SequenceStats
from antiphon.core.request import Priority, RequestState
from antiphon.ui.dashboard.owners import Owners
from antiphon.ui.dashboard.words import speed_text, state_text
from antiphon.ui.rows import Row, RowList
from antiphon.ui.theme import Theme


class SequenceList(RowList):
    def __init__(self, theme: Theme, name: str, owners: Owners) -> None:
        super().__init__(theme, name, lines=2)
        self._owners = owners
        self.setSelectionMode(self.SelectionMode.NoSelection)
        self.chosen.connect(lambda row: owners.go_to(row.key))

    def show_sequences(self, sequences: Iterable[SequenceStats]) -> None:
        ordered = sorted(sequences, key=lambda s: (s.sequence_id is None, s.sequence_id or 0))
        self.show_rows([self._row(sequence) for sequence in ordered])

    def _row(self, sequence: SequenceStats) -> Row:
        title, color_index = self._owners.look(sequence.owner)
        speed = sequence.state == RequestState.GENERATING and sequence.tokens_per_s
        details = [speed_text(speed) if speed else state_text(sequence)]
        if sequence.shared_cells:
            cells = self.tr("{own:,} own + {shared:,} shared")
            details.append(cells.format(own=sequence.own_cells, shared=sequence.shared_cells))
        elif sequence.own_cells:
            details.append(self.tr("{own:,} cells").format(own=sequence.own_cells))
        number = "" if sequence.sequence_id is None else f"#{sequence.sequence_id}"
        icon = "broadcast" if sequence.priority is Priority.API else ""
        return Row(sequence.owner, title, " · ".join(details), number, icon, color_index)
