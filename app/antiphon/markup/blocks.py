"""A Markdown document as a flat list of values, which is cheap to compare and to redraw."""

from enum import IntFlag, auto
from typing import NamedTuple


class Style(IntFlag):
    PLAIN = 0
    BOLD = auto()
    ITALIC = auto()
    STRUCK = auto()
    CODE = auto()
    # The span's text is TeX.
    MATH = auto()


class Span(NamedTuple):
    text: str
    style: Style = Style.PLAIN
    link: str = ""


Spans = tuple[Span, ...]


class Level(NamedTuple):
    """A quote or a list item around a block."""

    is_quote: bool = False
    # A bullet, box or number; only an item's first block has one.
    marker: str = ""


Nesting = tuple[Level, ...]


class Paragraph(NamedTuple):
    nesting: Nesting
    spans: Spans
    heading: int = 0


class Code(NamedTuple):
    nesting: Nesting
    language: str
    lines: tuple[str, ...]
    closed: bool


class Table(NamedTuple):
    nesting: Nesting
    # "left", "center", "right" or "" for each column.
    alignments: tuple[str, ...]
    # The header comes first.
    rows: tuple[tuple[Spans, ...], ...]


class Formula(NamedTuple):
    nesting: Nesting
    tex: str


class Rule(NamedTuple):
    nesting: Nesting


Block = Paragraph | Code | Table | Formula | Rule
