"""The words of a stretch of the document, as they should reach the clipboard."""

from collections.abc import Iterator
from itertools import takewhile

from PySide6.QtGui import QTextBlock, QTextCursor, QTextDocument

from antiphon.ui.transcript.page import Page, Place, Placed
from antiphon.ui.transcript.pictures import TEX
from antiphon.ui.transcript.rows import CONTENT, Kind, text_of
from antiphon.ui.transcript.section import TEXT


def blocks_of(document: QTextDocument, placed: Placed) -> Iterator[QTextBlock]:
    """A table's cells without the empty block on either side, or another row's only block."""
    margin = 1 if placed.row.grid else 0
    block = document.findBlock(placed.start + margin)
    while block.isValid() and block.position() < placed.end - margin:
        yield block
        block = block.next()


def text_between(page: Page, start: int, end: int) -> str:
    """With list markers and TeX, and without captions, unless they are all there is."""
    rows = list(page.rows_between(start, end - 1))
    parts: list[str] = []
    for placed in [placed for placed in rows if placed.row.kind in CONTENT] or rows:
        row = placed.row
        marker = row.nesting[-1].marker if row.nesting else ""
        if parts and not row.joined:
            opens_code = row.kind is Kind.CODE and row.gap
            parts.append("\n\n" if opens_code or row.gap > row.look.px(0.5) else "\n")
        if marker and start <= placed.start and len(rows) > 1:
            parts.append("  " * (len(row.nesting) - 1) + marker + " ")
        columns = len(row.grid.alignments) if row.grid else 1
        for number, block in enumerate(blocks_of(page.document, placed)):
            if number and start < block.position() <= end:
                parts.append("\t" if number % columns else "\n")
            parts.append(_block_text(block, start, end))
    return "".join(parts)


def code_near(page: Page, place: Place) -> str | None:
    """The code block that a place is in, or else the first one in the text of its message."""
    passages = page.sections[place.message].passages
    rows = passages[place.passage].wanted
    if place.row < len(rows) and rows[place.row].kind in (Kind.CODE, Kind.CODE_TITLE):
        order = range(place.row, -1, -1)
    else:
        rows = passages[TEXT].wanted
        order = range(len(rows))
    title = next((index for index in order if rows[index].kind is Kind.CODE_TITLE), None)
    if title is None:
        return None
    lines = takewhile(lambda row: row.kind is Kind.CODE, rows[title + 1 :])
    return "".join(("" if row.joined else "\n") + text_of(row.pieces) for row in lines)[1:]


def _block_text(block: QTextBlock, start: int, end: int) -> str:
    first = max(start, block.position())
    last = min(end, block.position() + block.length() - 1)
    if first >= last:
        return ""
    cursor = QTextCursor(block)
    cursor.setPosition(first)
    cursor.setPosition(last, QTextCursor.MoveMode.KeepAnchor)
    text, *after_pictures = cursor.selectedText().split("\ufffc")
    for piece in after_pictures:
        while block.document().characterAt(first) != "\ufffc":
            first += 1
        first += 1
        cursor.setPosition(first)
        text += cursor.charFormat().stringProperty(TEX) + piece
    return text.replace("\u2028", "\n")
