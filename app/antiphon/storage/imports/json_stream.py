"""Reading a JSON array an item at a time.

Parsing a large export in one call would hold the interpreter, and so the window and the engine,
for seconds. The streaming parsers on offer give up at half an emoji, which exports do hold.
"""

import json
import re
from collections.abc import Iterator
from typing import TextIO

from antiphon.storage.imports.refusals import BROKEN, TOO_LARGE, LeftOut

LARGEST_ITEM = 200_000_000
_CHUNK = 1 << 20
_BETWEEN = re.compile(r"[\s,]*")


def too_large() -> LeftOut:
    return LeftOut(TOO_LARGE, limit=LARGEST_ITEM // 1_000_000)


def items(stream: TextIO) -> Iterator[object]:
    """An array's items, or else each value at the top. Raises LeftOut where the text breaks."""
    decode = json.JSONDecoder(strict=False).raw_decode
    text, at = "", 0
    lines_before = 0
    in_array = False
    while True:
        at = skipped.end() if (skipped := _BETWEEN.match(text, at)) else at
        if text.startswith("]" if in_array else "[", at):
            in_array, at = not in_array, at + 1
            continue
        try:
            item, at = decode(text, at)
        except json.JSONDecodeError as error:
            unread = len(text) - at
            if unread > LARGEST_ITEM:
                raise too_large() from error
            # Doubling keeps the repeated parsing of a long item linear.
            if more := stream.read(max(_CHUNK, min(unread, LARGEST_ITEM + 1 - unread))):
                lines_before += text.count("\n", 0, at)
                text, at = text[at:] + more, 0
            elif unread or in_array:
                raise LeftOut(BROKEN, line=lines_before + error.lineno) from error
            else:
                return
        else:
            yield item
