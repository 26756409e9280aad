"""Rows: what a message is to look like, as values that can be compared with what is drawn."""

from collections.abc import Iterable
from enum import Enum, auto
from typing import NamedTuple

from antiphon.markup.blocks import Level, Nesting, Span, Style
from antiphon.markup.formula import Drawing
from antiphon.markup.highlight import Runs
from antiphon.ui.transcript.look import Look


class Kind(Enum):
    TEXT = auto()
    FORMULA = auto()
    TABLE = auto()
    RULE = auto()
    CODE = auto()
    # A line of the user's bubble.
    TYPED = auto()
    CODE_TITLE = auto()
    CHIP = auto()
    THUMBNAIL = auto()
    FOLD = auto()
    SHOW_MORE = auto()
    STATS = auto()
    PROBLEM = auto()
    ACTIONS = auto()
    UNSEEN = auto()


# The kinds that hold the message's own words, which are what gets copied and searched.
CONTENT = frozenset({Kind.TEXT, Kind.FORMULA, Kind.TABLE, Kind.CODE, Kind.TYPED})


class Picture(NamedTuple):
    # The TeX with its dollar signs, for copying.
    text: str
    drawing: Drawing
    em: int


Pieces = tuple[Span | Picture, ...]


class Grid(NamedTuple):
    cells: tuple[tuple[Pieces, ...], ...]
    alignments: tuple[str, ...]
    has_header: bool
    # Percentages, which keep the slices of a long table in line; empty leaves it to Qt.
    widths: tuple[float, ...]


class Thumbnail(NamedTuple):
    png: bytes
    width: int
    height: int


class Row(NamedTuple):
    """One block of the document, or a slice of a table."""

    look: Look
    kind: Kind
    pieces: Pieces = ()
    gap: int = 0
    nesting: Nesting = ()
    right_to_left: bool = False
    # In the muted colour: reasoning, and what the model no longer sees.
    quiet: bool = False
    # The rest of a line too long for one block.
    joined: bool = False
    heading: int = 0
    runs: Runs = ()
    # How far a bubble or chip stands from the column's left edge.
    inset: int = 0
    grid: Grid | None = None
    thumbnail: Thumbnail | None = None

    @property
    def has_inline_code(self) -> bool:
        cells = (cell for line in self.grid.cells for cell in line) if self.grid else (self.pieces,)
        return any(isinstance(x, Span) and Style.CODE in x.style for cell in cells for x in cell)

    @property
    def indents(self) -> tuple[int, int]:
        """Left and right."""
        indent = indent_of(self.look, self.nesting)
        return (self.inset, indent) if self.right_to_left else (self.inset + indent, 0)


class Frame(NamedTuple):
    """What the rows of a message depend on besides its text."""

    look: Look
    width: int
    quiet: bool = False

    def row(self, kind: Kind, text: str = "", gap_ems: float = 0) -> Row:
        pieces = (Span(text),) if text else ()
        return Row(self.look, kind, pieces, self.look.px(gap_ems), quiet=self.quiet)


def level_width(look: Look, level: Level) -> int:
    return look.px(1.0 if level.is_quote else 1.75)


def indent_of(look: Look, nesting: Nesting) -> int:
    return sum(level_width(look, level) for level in nesting)


def text_of(pieces: Iterable[Span | Picture]) -> str:
    return "".join(piece.text for piece in pieces)
