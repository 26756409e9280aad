"""Text and code, in whichever encoding they were saved."""

import re

import chardet

from antiphon.storage.attachments import refusals

# A terminal's colour codes mean nothing to a model, and make a log look binary.
_COLOURS = re.compile(rb"\x1b\[[0-9;]*[mK]")


def read_text(content: bytes, name: str) -> str:
    content = _COLOURS.sub(b"", content)
    encoding = chardet.detect(
        content, max_bytes=len(content) + 1, prefer_superset=True, no_match_encoding=None
    )["encoding"]
    if encoding is None:
        raise refusals.binary(name)
    return content.decode(encoding, "replace").replace("\r\n", "\n").replace("\r", "\n")
