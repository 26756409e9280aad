"""The rows of a reply's answer or reasoning."""

from collections.abc import Iterator
from concurrent.futures import Future
from typing import Any, NamedTuple

from antiphon.markup.blocks import Code, Formula, Level, Nesting, Paragraph, Rule, Span, Style
from antiphon.ui.transcript.code_rows import CodeRows
from antiphon.ui.transcript.formula_pieces import FormulaPieces
from antiphon.ui.transcript.lines import is_right_to_left, split_lines
from antiphon.ui.transcript.rows import Frame, Grid, Kind, Row, indent_of, text_of
from antiphon.ui.transcript.source import Source
from antiphon.ui.transcript.table_slices import (
    TableSlice,
    Unit,
    as_records,
    fits,
    with_tables_sliced,
)
from antiphon.ui.transcript.typesetter import Typesetter


class _Made(NamedTuple):
    unit: Unit
    above: Row | None
    rows: list[Row]
    awaited: list[Future[Any]]


class MarkdownRows:
    def __init__(self, typesetter: Typesetter, around: Nesting = ()) -> None:
        self._typesetter = typesetter
        self._around = around
        self._source = Source(typesetter)
        self._formulas = FormulaPieces(typesetter)
        self._code: dict[int, CodeRows] = {}
        self._made: dict[int, _Made] = {}
        self._frame: Frame | None = None
        # Something is being worked out elsewhere: ask again.
        self.waiting = False

    def rows(self, text: str, finished: bool, frame: Frame) -> list[Row]:
        if frame != self._frame:
            self._frame, self._made = frame, {}
        blocks = self._source.blocks(text, finished)
        self.waiting = self._source.waiting
        rows: list[Row] = []
        for index, unit in enumerate(with_tables_sliced(blocks)):
            above = rows[-1] if rows else None
            made, code = self._made.get(index), self._code.get(index)
            if (
                not made
                or (made.unit, made.above) != (unit, above)
                or (made.awaited and made.awaited[-1].done())
                or (code and code.waiting)
            ):
                made = self._made[index] = self._make(index, unit, above, frame, finished)
                code = self._code.get(index)
            self.waiting |= bool(made.awaited or (code and code.waiting))
            rows += made.rows
        return rows

    def _make(
        self, index: int, unit: Unit, above: Row | None, frame: Frame, finished: bool
    ) -> _Made:
        self._formulas.awaited = []
        if isinstance(unit, Code):
            title = self._first_row(unit, above, frame)
            base = title._replace(kind=Kind.CODE, nesting=_unmarked(title.nesting))
            code = self._code.setdefault(index, CodeRows(self._typesetter))
            title = title._replace(kind=Kind.CODE_TITLE, pieces=(Span(unit.language),))
            rows = [title, *code.rows(unit, base._replace(gap=0), finished)]
        else:
            self._code.pop(index, None)
            rows = list(self._rows(unit, above, frame))
        return _Made(unit, above, rows, self._formulas.awaited)

    def _rows(self, unit: Unit, above: Row | None, frame: Frame) -> Iterator[Row]:
        row = self._first_row(unit, above, frame)
        em, width = frame.look.em, frame.width - indent_of(frame.look, row.nesting) - 2
        match unit:
            case Paragraph():
                for spans, joined in split_lines(unit.spans):
                    if not joined:
                        words = text_of(span for span in spans if Style.MATH not in span.style)
                        row = row._replace(right_to_left=is_right_to_left(words, row.right_to_left))
                    pieces = self._formulas.pieces(spans, em, width)
                    yield row._replace(pieces=pieces, joined=joined, heading=unit.heading)
                    row = row._replace(gap=0, nesting=_unmarked(row.nesting))
            case Formula():
                spans = (Span(unit.tex, Style.MATH),)
                pieces = self._formulas.pieces(spans, em, width, display=True)
                yield row._replace(kind=Kind.FORMULA, pieces=pieces, right_to_left=False)
            case TableSlice() if fits(unit, width / em):
                room = width / len(unit.header) * 1.3 - em
                cells = tuple(
                    tuple(self._formulas.pieces(cell, em, room) for cell in line)
                    for line in ((unit.header, *unit.body) if unit.is_first else unit.body)
                )
                grid = Grid(cells, unit.alignments, unit.is_first, unit.widths)
                leftwards = is_right_to_left("".join(map(text_of, unit.header)), False)
                yield row._replace(kind=Kind.TABLE, grid=grid, right_to_left=leftwards)
            case TableSlice():
                for record in as_records(unit):
                    yield from (rows := list(self._rows(record, above, frame)))
                    above = rows[-1]
            case Rule():
                yield row._replace(kind=Kind.RULE)

    def _first_row(self, unit: Unit, above: Row | None, frame: Frame) -> Row:
        """As deep as there is room for, and in the direction of what precedes it."""
        nesting = (*self._around, *unit.nesting)
        while nesting and indent_of(frame.look, nesting) > frame.width * 0.55:
            nesting = nesting[1:]
        leftwards = bool(above and above.right_to_left and not isinstance(unit, Code))
        row = frame.row(Kind.TEXT, gap_ems=_gap_ems(unit, above))
        return row._replace(nesting=nesting, right_to_left=leftwards)


def _unmarked(nesting: Nesting) -> Nesting:
    return tuple(Level(level.is_quote) for level in nesting)


def _gap_ems(unit: Unit, above: Row | None) -> float:
    if above is None:
        return 0.7 if isinstance(unit, Code) else 0.3
    if isinstance(unit, TableSlice) and not unit.is_first and above.kind is Kind.TABLE:
        return 0
    # A code block's panel reaches below its last line.
    below_panel = 0.9 if above.kind is Kind.CODE else 0.0
    if isinstance(unit, Paragraph):
        if unit.heading:
            return below_panel + (0.6 if above.heading else 1.3)
        next_item = above.nesting and unit.nesting and unit.nesting[-1].marker
        if above.heading or above.kind is Kind.RULE or next_item:
            return below_panel + 0.3
        return below_panel + 0.7
    if isinstance(unit, Rule):
        return below_panel + 0.4
    return below_panel + (1.1 if isinstance(unit, Code) else 0.9)
