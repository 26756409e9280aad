"""The rounded patch under inline code."""

from collections.abc import Iterator

from PySide6.QtCore import QRectF
from PySide6.QtGui import QFontMetricsF, QPainter, QTextDocument, QTextLayout

from antiphon.ui.transcript.decor import rounded
from antiphon.ui.transcript.formats import INLINE_CODE
from antiphon.ui.transcript.page import Placed
from antiphon.ui.transcript.selection import blocks_of


def paint_inline_code(
    painter: QPainter, document: QTextDocument, placed: Placed, scrolled: int
) -> None:
    look = placed.row.look
    for block in blocks_of(document, placed) if placed.row.has_inline_code else ():
        origin = document.documentLayout().blockBoundingRect(block).translated(0, -scrolled)
        for part in block.textFormats():
            if part.format.boolProperty(INLINE_CODE):
                for box in _boxes(block.layout(), part):
                    area = box.translated(origin.topLeft()).adjusted(-1, -1, 1, 1)
                    rounded(painter, area, look.px(0.3), look.wash(look.colors.muted, 0.15))


def _boxes(layout: QTextLayout, part: QTextLayout.FormatRange) -> Iterator[QRectF]:
    """One for each line that the span touches."""
    metrics, end = QFontMetricsF(part.format.font()), part.start + part.length
    first, last = (layout.lineForTextPosition(at).lineNumber() for at in (part.start, end - 1))
    for line in map(layout.lineAt, range(max(first, 0), last + 1)):
        start = max(part.start, line.textStart())
        runs = line.glyphRuns(start, min(end, line.textStart() + line.textLength()) - start)
        if across := [run.boundingRect() for run in runs]:
            left, right = min(box.left() for box in across), max(box.right() for box in across)
            top = line.y() + line.ascent() - metrics.ascent()
            yield QRectF(left, top, right - left, metrics.height())
