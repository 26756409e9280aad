"""A row for each tab that holds a sequence ID or waits for one."""

from collections.abc import Iterable

from antiphon.core.report import SequenceStats
from antiphon.core.request import RequestState, WaitReason
from antiphon.ui.dashboard.chart import LookUpOwner
from antiphon.ui.rows import Row, RowList
from antiphon.ui.theme import Theme


class SequenceList(RowList):
    def __init__(self, theme: Theme, name: str, look: LookUpOwner) -> None:
        super().__init__(theme, name, lines=2)
        self._look = look
        self.setSelectionMode(self.SelectionMode.NoSelection)

    def show_sequences(self, sequences: Iterable[SequenceStats]) -> None:
        ordered = sorted(sequences, key=lambda s: (s.sequence_id is None, s.sequence_id or 0))
        self.show_rows([self._row(sequence) for sequence in ordered])

    def _row(self, sequence: SequenceStats) -> Row:
        title, color_index = self._look(sequence.owner)
        details = [self._state(sequence)]
        if sequence.shared_cells:
            cells = self.tr("{own:,} own + {shared:,} shared")
            details.append(cells.format(own=sequence.own_cells, shared=sequence.shared_cells))
        elif sequence.own_cells:
            details.append(self.tr("{own:,} cells").format(own=sequence.own_cells))
        number = "" if sequence.sequence_id is None else f"#{sequence.sequence_id}"
        return Row(sequence.owner, title, " · ".join(details), number, color_index=color_index)

    def _state(self, sequence: SequenceStats) -> str:
        if sequence.state == RequestState.PAUSED:
            return self.tr("Paused for room")
        if sequence.waiting_for:
            return {
                WaitReason.NO_SEQUENCE: self.tr("Waiting for a sequence ID"),
                WaitReason.NO_ROOM: self.tr("Waiting for room"),
                WaitReason.SHARED_PREFIX: self.tr("Waiting for a shared prefix"),
                WaitReason.RESTORING: self.tr("Restoring from disk"),
                WaitReason.ENCODING_PICTURE: self.tr("Encoding a picture"),
            }[sequence.waiting_for]
        match sequence.state:
            case RequestState.PENDING:
                return self.tr("Waiting")
            case RequestState.PREFILLING:
                return self.tr("Reading")
            case RequestState.GENERATING if sequence.tokens_per_s:
                return self.tr("{speed:.1f} tok/s").format(speed=sequence.tokens_per_s)
            case RequestState.GENERATING:
                return self.tr("Writing")
        return self.tr("Kept warm") if sequence.keep_warm else self.tr("Idle")
