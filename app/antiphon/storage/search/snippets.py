"""The line that shows why a message matched."""

import re
import unicodedata
from bisect import bisect_left, bisect_right
from itertools import accumulate

from antiphon.storage.search.words import fold

_BEFORE = 24
_LENGTH = 140
_BLOCK = 2048


def snippet(text: str, pattern: str) -> tuple[str, tuple[tuple[int, int], ...]]:
    """The text around the first match, and where the matches in it start and end."""
    text = unicodedata.normalize("NFC", text)
    first = _first_match(text, pattern)
    start = max(0, first - _BEFORE)
    if start:
        start = max(start, text.find(" ", start, first))
    end = start + _LENGTH
    line = " ".join(text[start:end].split())
    line = f"{'…' if start else ''}{line}{'…' if end < len(text) else ''}"
    offsets = _folded_offsets(line)
    return line, tuple(
        (bisect_right(offsets, match.start()) - 1, bisect_left(offsets, match.end()))
        for match in re.finditer(pattern, fold(line))
    )


def _first_match(text: str, pattern: str) -> int:
    """Folding is slow and changes lengths, so it is done and traced back a block at a time."""
    search = re.compile(pattern).search
    for start in range(0, len(text), _BLOCK):
        block = text[start : start + _BLOCK + _LENGTH]
        # A later block's first character only tells whether a word begins after it.
        if match := search(fold(block), min(start, 1)):
            return start + bisect_right(_folded_offsets(block), match.start()) - 1
    return 0


def _folded_offsets(text: str) -> list[int] | range:
    """Where each character lands in the folded text."""
    if text.isascii():
        return range(len(text) + 1)
    return list(accumulate(map(len, map(fold, text)), initial=0))
