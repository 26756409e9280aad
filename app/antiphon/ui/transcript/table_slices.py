"""Making tables cheap to lay out and fit to read."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from antiphon.markup.blocks import (
    Block,
    Code,
    Formula,
    Nesting,
    Paragraph,
    Rule,
    Span,
    Spans,
    Style,
    Table,
)
from antiphon.ui.transcript.lines import MAX_BLOCK_CHARS
from antiphon.ui.transcript.rows import text_of

# Qt lays out a whole table after every edit.
_SLICE_ROWS = 16
_MIN_COLUMN_EMS = 4.2


class TableSlice(NamedTuple):
    nesting: Nesting
    alignments: tuple[str, ...]
    header: tuple[Spans, ...]
    body: tuple[tuple[Spans, ...], ...]
    is_first: bool
    widths: tuple[float, ...]


Unit = Paragraph | Code | TableSlice | Formula | Rule


def with_tables_sliced(blocks: Sequence[Block]) -> Iterator[Unit]:
    for block in blocks:
        if isinstance(block, Table):
            yield from _slices(block)
        else:
            yield block


def _slices(table: Table) -> Iterator[TableSlice]:
    header, body = table.rows[0], table.rows[1:]
    widths = _widths(table.rows[:_SLICE_ROWS]) if len(body) > _SLICE_ROWS else ()
    for start in range(0, len(body) or 1, _SLICE_ROWS):
        rows = body[start : start + _SLICE_ROWS]
        yield TableSlice(table.nesting, table.alignments, header, rows, start == 0, widths)


def fits(piece: TableSlice, width_ems: float) -> bool:
    longest = max(len(text_of(cell)) for row in (piece.header, *piece.body) for cell in row)
    return len(piece.header) * _MIN_COLUMN_EMS <= width_ems and longest <= MAX_BLOCK_CHARS


def as_records(piece: TableSlice) -> Iterator[Paragraph | Rule]:
    """Where columns would be a few letters wide, each row becomes lines of "heading: value"."""
    labels = [text_of(cell) for cell in piece.header]
    for row in piece.body or (piece.header,):
        spans: list[Span] = []
        for label, cell in zip(labels, row, strict=True):
            if cell and label and piece.body:
                spans.append(Span(f"{label}: ", Style.BOLD))
            spans += (*cell, Span("\n")) if cell else ()
        yield Paragraph(piece.nesting, tuple(spans[:-1]))
        yield Rule(piece.nesting)


def _widths(rows: tuple[tuple[Spans, ...], ...]) -> tuple[float, ...]:
    columns = zip(*rows, strict=True)
    weights = [6 + min(40, max(len(text_of(cell)) for cell in column)) for column in columns]
    return tuple(100 * weight / sum(weights) for weight in weights)
