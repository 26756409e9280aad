"""A run of rows in the document, edited only where it differs from what is wanted."""

from collections.abc import Iterator
from contextlib import contextmanager
from time import perf_counter

from PySide6.QtGui import QTextCursor, QTextDocument

from antiphon.ui.transcript.rows import Row
from antiphon.ui.transcript.writer import insert_row, remove_range, replace_row

# Qt lays out when an edit ends, so an edit must be small for the deadline to mean anything.
_EDIT_ROWS = 8
_EDIT_CHARS = 600


class Passage:
    def __init__(self, document: QTextDocument) -> None:
        self._document = document
        self.wanted: list[Row] = []
        self.rows: list[Row] = []
        # In document positions.
        self.lengths: list[int] = []
        self.length = 0

    def draw(self, start: int, deadline: float) -> bool:
        """Makes at least one edit, and answers whether all that is wanted is drawn."""
        if len(self.rows) > len(self.wanted):
            self._truncate(start, len(self.wanted))
        pairs = enumerate(zip(self.rows, self.wanted, strict=False))
        stale = [index for index, (drawn, new) in pairs if drawn is not new and drawn != new]
        stale += range(len(self.rows), len(self.wanted))
        stale.reverse()
        while stale:
            self._edit(start, stale)
            if perf_counter() > deadline:
                break
        return not stale

    def _edit(self, start: int, stale: list[int]) -> None:
        """Draws neighbouring rows off the end of `stale`."""
        first = index = stale[-1]
        begin = position = start + sum(self.lengths[:index])
        with self._editing() as cursor:
            while (
                stale
                and stale[-1] == index
                and index - first < _EDIT_ROWS
                and position - begin < _EDIT_CHARS
            ):
                self._draw_row(cursor, stale.pop(), position)
                position += self.lengths[index]
                index += 1

    def _draw_row(self, cursor: QTextCursor, index: int, position: int) -> None:
        row, before = self.wanted[index], self._document.characterCount()
        if index < len(self.rows):
            replace_row(cursor, position, self.lengths[index], self.rows[index], row)
            self.rows[index] = row
        else:
            insert_row(cursor, position, row)
            self.rows.append(row)
            self.lengths.append(0)
        growth = self._document.characterCount() - before
        self.lengths[index] += growth
        self.length += growth

    def _truncate(self, start: int, count: int) -> None:
        del self.rows[count:], self.lengths[count:]
        end, self.length = start + self.length, sum(self.lengths)
        with self._editing() as cursor:
            remove_range(cursor, start + self.length, end)

    @contextmanager
    def _editing(self) -> Iterator[QTextCursor]:
        cursor = QTextCursor(self._document)
        cursor.beginEditBlock()
        try:
            yield cursor
        finally:
            cursor.endEditBlock()
