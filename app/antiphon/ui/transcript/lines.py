"""Cutting text into lines that Qt lays out quickly, and telling their direction."""

import re
import unicodedata
from collections.abc import Iterator

from PySide6.QtCore import Qt
from PySide6.QtGui import QFontMetricsF

from antiphon.markup.blocks import Span, Spans, Style

# Qt shapes a block whole after every edit.
MAX_BLOCK_CHARS = 2000

_LETTER = re.compile(r"[^\W\d_]")
# Qt takes these for the end of a block or a frame, or for an image.
_STRUCTURAL = re.compile("[\r\u2029\ufdd0\ufdd1\ufffc]")


def drawable(text: str) -> str:
    return _STRUCTURAL.sub(" ", text).replace("\n", "\u2028")


def cut(line: str, room: int = MAX_BLOCK_CHARS) -> Iterator[str]:
    """At least one piece. The first fits `room`, and each ends at a space if one is near."""
    start = 0
    while len(line) - start > room:
        limit = start + room
        end = line.rfind(" ", max(start, limit - 80), limit) + 1 or limit
        yield line[start:end]
        start, room = end, MAX_BLOCK_CHARS
    yield line[start:]


def split_lines(spans: Spans) -> Iterator[tuple[Spans, bool]]:
    """Each line, and whether it only goes on with the one before."""
    line: list[Span] = []
    room, joined = MAX_BLOCK_CHARS, False
    for span in spans:
        if Style.MATH in span.style:
            line.append(span)
            room = max(0, room - len(span.text))
            continue
        for line_number, text in enumerate(span.text.split("\n")):
            if line_number:
                yield tuple(line), joined
                line, room, joined = [], MAX_BLOCK_CHARS, False
            for piece_number, piece in enumerate(cut(text, room)):
                if piece_number:
                    yield tuple(line), joined
                    line, room, joined = [], MAX_BLOCK_CHARS, True
                if piece:
                    line.append(span._replace(text=piece))
                    room -= len(piece)
    yield tuple(line), joined


def elided(name: str, metrics: QFontMetricsF, width: float) -> str:
    return metrics.elidedText(" ".join(name.split()), Qt.TextElideMode.ElideMiddle, width)


def is_right_to_left(text: str, otherwise: bool) -> bool:
    letter = _LETTER.search(text)
    return unicodedata.bidirectional(letter[0]) in ("R", "AL") if letter else otherwise


def utf16_length(text: str) -> int:
    """Qt counts an emoji as two."""
    return len(text.encode("utf-16-le", "surrogatepass")) // 2
