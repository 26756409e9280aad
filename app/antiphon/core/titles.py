"""Naming a chat after its first message, which costs the model nothing."""

import re
import unicodedata

from antiphon.core.chat import Message

_COLUMNS = 48
_LINE_WITH_WORDS = re.compile(r"^(?!\s*```)(?=.*\w)\s*(?:[#>*-]+ +)*(.+)", re.MULTILINE)


def title_for(message: Message) -> str:
    opening = message.text.strip()[:1000]
    line = found[1] if (found := _LINE_WITH_WORDS.search(opening)) else opening
    return shortened(line or ", ".join(attachment.name for attachment in message.attachments))


def shortened(text: str) -> str:
    """One short line, cut between words where the script has spaces."""
    line = " ".join(text.split())
    columns = 0
    for index, character in enumerate(line):
        columns += 2 if unicodedata.east_asian_width(character) in "WF" else 1
        if columns > _COLUMNS:
            space = line.rfind(" ", index // 2, index + 1)
            return line[: index if space < 0 else space].rstrip(",.;:，。") + "…"
    return line
