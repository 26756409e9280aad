"""A PDF page's text. PDFium runs a table's cells together, so they are told apart by place."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby

from pypdfium2 import PdfTextPage, raw

from antiphon.storage.attachments.tables import table_text
from antiphon.storage.codec import well_formed

# In heights of the line. Spaces are narrower than this, even in most justified text.
_CELL_GAP = 0.9
# What PDFium puts for a hyphen and the line break after it.
_BROKEN_WORD = re.compile("[\x02\ufffe]")
_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f]")
_BULLET = re.compile(r"[^\w]|\(?[\d.]+[.)]|\(?[a-zA-Z][.)]")


@dataclass(slots=True)
class _Cell:
    text: str
    left: float
    right: float


def page_text(page: PdfTextPage) -> str:
    # By character, since the text that PDFium gives at once is not in step with their places.
    codes = (raw.FPDFText_GetUnicode(page.raw, index) for index in range(page.count_chars()))
    text = "".join(chr(code) if code < 0x110000 else "\ufffd" for code in codes)
    lines = [_cells(page, text, *line.span()) for line in re.finditer(r"[^\r\n]+", text)]
    blocks: list[str] = []
    for is_spread, run in groupby(filter(None, lines), _is_spread):
        rows = list(run)
        aligned = _aligned(rows) if is_spread and len(rows) > 1 else None
        if aligned:
            blocks.append(f"\n{table_text(aligned)}\n")
        else:
            blocks += ("\t".join(cell.text for cell in row) for row in rows)
    return well_formed(_CONTROLS.sub("", _BROKEN_WORD.sub("-\n", "\n".join(blocks)))).strip()


def _cells(page: PdfTextPage, text: str, start: int, end: int) -> list[_Cell]:
    cells: list[_Cell] = []
    for word in re.compile(r"\S+").finditer(text, start, end):
        left, bottom, _, top = page.get_charbox(word.start(), loose=True)
        right = page.get_charbox(word.end() - 1, loose=True)[2]
        if cells and left - cells[-1].right <= _CELL_GAP * (top - bottom):
            cells[-1].text += f" {word[0]}"
            cells[-1].right = right
        else:
            cells.append(_Cell(word[0], left, right))
    return cells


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
