"""A PDF page's text. PDFium runs a table's cells together, so they are told apart by place."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby
from typing import NamedTuple

from pypdfium2 import PdfTextPage, raw

from antiphon.storage.attachments.tables import table_text
from antiphon.storage.codec import well_formed

# In heights of the line. Spaces are narrower than this, even in most justified text.
_CELL_GAP = 0.9
_TOUCHING = 0.15
# Each digit is looked at by itself, since any may be a superscript.
_PIECE = re.compile(r"(\s*+)(\d|[^\s\d]+)")
# What PDFium puts for a hyphen and the line break after it.
_BROKEN_WORD = re.compile("[\x02\ufffe]")
_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f]")
_BULLET = re.compile(r"[^\w]|\(?[\d.]+[.)]|\(?[a-zA-Z][.)]")


class _Box(NamedTuple):
    left: float
    bottom: float
    right: float
    top: float

    @property
    def height(self) -> float:
        return self.top - self.bottom

    def is_raised_beside(self, base: "_Box") -> bool:
        is_small = self.height < 0.85 * base.height
        return is_small and base.bottom + 0.15 * base.height < self.bottom < base.top


@dataclass(slots=True)
class _Cell:
    text: str
    left: float
    right: float


def page_text(page: PdfTextPage) -> str:
    # By character, since the text that PDFium gives at once is not in step with their places.
    codes = (raw.FPDFText_GetUnicode(page.raw, index) for index in range(page.count_chars()))
    text = "".join(chr(code) if code < 0x110000 else "\ufffd" for code in codes)
    blocks: list[str] = []
    for is_spread, run in groupby(_lines(page, text), _is_spread):
        rows = list(run)
        # Two lines of two are more often a numbered heading and its subheading.
        is_table = is_spread and len(rows) > 1 and sum(map(len, rows)) > 4
        aligned = _aligned(rows) if is_table else None
        if aligned:
            blocks.append(f"\n{table_text(aligned)}\n")
        else:
            blocks += ("\t".join(cell.text for cell in row) for row in rows)
    return well_formed(_CONTROLS.sub("", _BROKEN_WORD.sub("-\n", "\n".join(blocks)))).strip()


def _lines(page: PdfTextPage, text: str) -> list[list[_Cell]]:
    lines: list[list[_Cell]] = []
    last = _Box(0, 0, 0, 0)
    for piece in _PIECE.finditer(text.rstrip()):
        space, word = piece.groups()
        first = _Box(*page.get_charbox(piece.start(2), loose=True))
        gap = (first.left - last.right) / max(first.height, last.height, 1)
        is_raised = abs(gap) < _TOUCHING and first.is_raised_beside(last)
        # PDFium often takes a superscript for a line of its own.
        is_back_down = -_TOUCHING < gap <= _CELL_GAP and last.is_raised_beside(first)
        last = _Box(*page.get_charbox(piece.end(2) - 1, loose=True))
        if not lines or ("\n" in space and not is_raised and not is_back_down):
            lines.append([_Cell(word, first.left, last.right)])
        elif space and gap > _CELL_GAP:
            lines[-1].append(_Cell(word, first.left, last.right))
        else:
            if is_raised:
                # Without a caret, 30 with footnote 1 reads as 301, and ten to the sixth as 106.
                space = "^" if word[0] in "-−" or word[0].isdigit() else ""
            elif is_back_down and gap < _TOUCHING:
                space = ""
            lines[-1][-1].text += f" {word}" if space.isspace() else space + word
            lines[-1][-1].right = last.right
    return lines


def _is_spread(row: list[_Cell]) -> bool:
    is_list_item = len(row) == 2 and _BULLET.fullmatch(row[0].text)
    return len(row) > 1 and not is_list_item


def _aligned(rows: list[list[_Cell]]) -> list[list[str]] | None:
    """The cells by column, with gaps where one is empty. None if they form no columns."""
    starts = list(_column_starts(rows))
    table = []
    for row in rows:
        placed = {bisect_right(starts, cell.left) - 1: cell.text for cell in row}
        if len(placed) < len(row) or list(placed) != sorted(placed):
            return None
        table.append([placed.get(column, "") for column in range(len(starts))])
    return table


def _column_starts(rows: list[list[_Cell]]) -> Iterator[float]:
    reach = float("-inf")
    for cell in sorted((cell for row in rows for cell in row), key=lambda cell: cell.left):
        if cell.left > reach:
            yield cell.left
        reach = max(reach, cell.right)
