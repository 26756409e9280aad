"""Counting matches in a whole branch, drawn or not, a slice of time at a go."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from time import perf_counter
from typing import NamedTuple

from antiphon.core.chat import Message, Role
from antiphon.markup.blocks import Block, Code, Paragraph, Spans, Style, Table
from antiphon.markup.flatten import flatten
from antiphon.markup.parser import PARSER
from antiphon.ui.transcript.entry import BranchEntry, parts_of
from antiphon.ui.transcript.source import is_quick_to_parse


class Match(NamedTuple):
    message: int
    passage: int
    nth: int


class Search:
    def __init__(self) -> None:
        self.pattern: re.Pattern[str] | None = None
        self._words: list[re.Pattern[str]] = []
        self._counts: dict[int, tuple[Message, tuple[int, int]]] = {}
        # Each key typed searches the same texts again.
        self._readable = lru_cache(4096)(_readable_text)

    def start(self, query: str) -> None:
        self.pattern = re.compile(re.escape(query), re.I) if query else None
        self._words = [re.compile(word, re.I) for word in re.findall(r"[A-Za-z0-9]+|[^\W_]", query)]
        self._counts = {}
        if not query:
            self._readable.cache_clear()

    def count(self, entries: Sequence[BranchEntry], deadline: float) -> bool:
        """Goes on from the newest message not yet counted, and answers whether it is through."""
        for index in range(len(entries), max(self._counts, default=-1) + 1):
            self._counts.pop(index, None)
        for index in reversed(range(len(entries))):
            message = entries[index].message
            if index not in self._counts or self._counts[index][0] is not message:
                parts, marked_up = parts_of(message), message.role is Role.ASSISTANT
                counts = self._count(parts.reasoning, True), self._count(parts.answer, marked_up)
                self._counts[index] = (message, counts)
                if perf_counter() > deadline:
                    return False
        return True

    @property
    def total(self) -> int:
        return sum(sum(counts) for _, counts in self._counts.values())

    def number_of(self, match: Match) -> int:
        """Counting from 0."""
        earlier = (count for *where, count in self._passages() if tuple(where) < match[:2])
        return sum(earlier) + match.nth

    def match_at(self, number: int) -> Match | None:
        number %= self.total or 1
        for message, passage, count in self._passages():
            if number < count:
                return Match(message, passage, number)
            number -= count
        return None

    def _passages(self) -> Iterator[tuple[int, int, int]]:
        for message in sorted(self._counts):
            for passage, count in enumerate(self._counts[message][1]):
                yield message, passage, count

    def _count(self, text: str, marked_up: bool) -> int:
        """Markup may stand between the words of a match, but the words are all in the source."""
        if not self.pattern or not text or not all(word.search(text) for word in self._words):
            return 0
        if marked_up and is_quick_to_parse(text):
            text = self._readable(text)
        return len(self.pattern.findall(text))


def _readable_text(markdown: str) -> str:
    return "\n".join(map(_readable, flatten(PARSER.parse(markdown + "\n"))))


def _readable(block: Block) -> str:
    match block:
        case Paragraph():
            return _words(block.spans)
        case Code():
            return "\n".join(block.lines)
        case Table():
            return "\n".join(_words(cell) for row in block.rows for cell in row)
    return ""


def _words(spans: Spans) -> str:
    return "".join("\n" if Style.MATH in span.style else span.text for span in spans)
