"""The rows of one code block, whose colours arrive later than its text."""

from concurrent.futures import Future
from time import monotonic

from antiphon.markup.blocks import Code, Span
from antiphon.markup.highlight import Runs, highlight
from antiphon.ui.transcript.lines import MAX_BLOCK_CHARS, cut
from antiphon.ui.transcript.rows import Row
from antiphon.ui.transcript.typesetter import Typesetter

_MAX_COLOURED_LINES = 3000
# An open block is lexed whole each time, so the longer it is, the less often.
_PAUSE_S = 0.1
_PAUSE_PER_LINE_S = 0.002


class CodeRows:
    def __init__(self, typesetter: Typesetter) -> None:
        self._typesetter = typesetter
        self._order: Future[tuple[Runs, ...] | None] | None = None
        self._ordered: tuple[str, tuple[str, ...]] = ("", ())
        self._next_order_at = 0.0
        self._runs: dict[int, Runs] = {}
        self._made: dict[tuple[int, str], list[Row]] = {}
        self._made_from: Row | None = None
        self.waiting = False

    def rows(self, code: Code, base: Row, finished: bool) -> list[Row]:
        """`base` is the row that an empty line would be."""
        self._colour(code, finished or code.closed)
        known = self._made if base == self._made_from else {}
        self._made_from = base
        self._made = {
            line: known.get(line) or self._line_rows(line, base)
            for line in enumerate(code.lines or ("",))
        }
        return [row for rows in self._made.values() for row in rows]

    def _line_rows(self, line: tuple[int, str], base: Row) -> list[Row]:
        number, text = line
        runs = self._runs.get(number, ()) if len(text) <= MAX_BLOCK_CHARS else ()
        gap = 0 if number else base.look.px(0.9)
        return [
            base._replace(pieces=(Span(piece),), runs=runs, gap=0 if i else gap, joined=bool(i))
            for i, piece in enumerate(cut(text))
        ]

    def _colour(self, code: Code, complete: bool) -> None:
        if self._order and self._order.done():
            self._take(self._order.result())
            self._order = None
        wanted = (code.language, code.lines[:_MAX_COLOURED_LINES])
        outdated = bool(code.language) and wanted != self._ordered
        if outdated and not self._order and (complete or monotonic() >= self._next_order_at):
            self._order = self._typesetter.submit(highlight, *wanted)
            self._ordered = wanted
            self._next_order_at = monotonic() + _PAUSE_S + _PAUSE_PER_LINE_S * len(code.lines)
        self.waiting = outdated or self._order is not None

    def _take(self, coloured: tuple[Runs, ...] | None) -> None:
        """A line that has grown since keeps the colours of its beginning."""
        before, self._runs = self._runs, dict(enumerate(coloured or ()))
        self._made = {
            line: rows
            for line, rows in self._made.items()
            if before.get(line[0]) == self._runs.get(line[0])
        }
