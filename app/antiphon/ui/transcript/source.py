"""The blocks of a growing text, parsed here when that is quick and elsewhere when it is not."""

from concurrent.futures import Future

from antiphon.markup.blocks import Block, Paragraph, Span
from antiphon.markup.stream import MarkdownStream, Tail, parse_tail
from antiphon.ui.transcript.typesetter import Typesetter

# What parsing costs, in characters of prose. Every bracket may start a scan for its partner.
_COSTS = {"\n": 20, "|": 20, "*": 10, "[": 150}
_QUICK_COST = 16_000


def is_quick_to_parse(text: str) -> bool:
    if len(text) > _QUICK_COST:
        return False
    return len(text) + sum(text.count(mark) * cost for mark, cost in _COSTS.items()) <= _QUICK_COST


class Source:
    def __init__(self, typesetter: Typesetter) -> None:
        self._typesetter = typesetter
        self._stream = MarkdownStream()
        self._blocks: list[Block] = []
        self._parsed = self._parsing = ("", True)
        self._order: Future[Tail | None] | None = None
        self._given_up = False

    @property
    def waiting(self) -> bool:
        return self._order is not None

    def blocks(self, text: str, finished: bool) -> list[Block]:
        """While `waiting`, these are the blocks of an earlier text."""
        if self._order and self._order.done():
            self._advance()
        if not self._order and (text, finished) != self._parsed:
            self._parsing = (text, finished)
            self._advance()
        return self._blocks

    def _advance(self) -> None:
        blocks = self._stream.blocks(*self._parsing, self._parse)
        if blocks is not None:
            self._blocks, self._parsed = blocks, self._parsing

    def _parse(self, text: str) -> Tail | None:
        if self._order:
            tail, self._order = self._order.result(), None
            if tail:
                return tail
            self._given_up = True
        if is_quick_to_parse(text):
            return parse_tail(text)
        if self._given_up:
            return Tail((), 0, (Paragraph((), (Span(text),)),))
        self._order = self._typesetter.submit(parse_tail, text)
        return None
