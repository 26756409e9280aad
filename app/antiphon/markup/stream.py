"""Parsing a growing reply at a cost that depends on its tail, not on its length."""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from markdown_it.token import Token

from antiphon.markup.blocks import Block, Code, Table
from antiphon.markup.flatten import flatten
from antiphon.markup.parser import PARSER

_DEFINITION = re.compile(r"\]:\s*<?(?:https?|mailto):", re.I)
# Its meaning is still open: "-" may become a bullet, but for now would underline a heading.
_UNDECIDED_LINE = re.compile(r"[-=*_+#>|:`~$\\\s]*")
_GOES_ON = re.compile(r"[-*+\d\s]")


class Tail(NamedTuple):
    """The parsed end of a text."""

    # No later text can change these; they take up `settled_length` characters.
    settled: tuple[Block, ...]
    settled_length: int
    unsettled: tuple[Block, ...]
    # Where a fence or table was settled midway: its opening lines, to be parsed with the rest.
    reopening: str = ""


class MarkdownStream:
    def __init__(self) -> None:
        self._settled: list[Block] = []
        self._settled_text = self._reopening = ""

    def blocks(
        self, text: str, finished: bool, parse: Callable[[str], Tail | None]
    ) -> list[Block] | None:
        """`text` is everything so far. `parse` is `parse_tail`, or answers None until it knows."""
        text = text.replace("\r\n", "\n").replace("\r", "\n")
        if not finished:
            text = _without_undecided_line(text)
        # A definition changes links anywhere in the text.
        if not text.startswith(self._settled_text) or (finished and _DEFINITION.search(text)):
            self._settled, self._settled_text, self._reopening = [], "", ""
        start = len(self._settled_text) - len(self._reopening)
        tail = parse(self._reopening + text[len(self._settled_text) :])
        if tail is None:
            return None
        if tail.settled:
            self._settled = _joined(self._settled, tail.settled, self._reopening)
            self._settled_text = text[: start + tail.settled_length]
            self._reopening = tail.reopening
        return _joined(self._settled, tail.unsettled, self._reopening)


def parse_tail(text: str) -> Tail:
    lines = text.split("\n")
    tokens = PARSER.parse(text if text.endswith("\n") else text + "\n")
    # A block's first two lines say what it is, and the last line is still being written.
    last_cut = len(lines) - 3
    cuts = [
        (index, line)
        for index, line in _block_starts(tokens, lines)
        if line <= last_cut or _is_fresh_start(lines, line)
    ]
    blocks = tuple(flatten(tokens))
    if not cuts:
        return Tail((), 0, blocks)
    index, line = cuts[-1]
    count = len(tuple(flatten(tokens[:index])))
    settled, unsettled, reopening = blocks[:count], blocks[count:], ""
    extent = tokens[index].map
    assert extent
    opening_lines = {"fence": 1, "table_open": 2}.get(tokens[index].type)
    if opening_lines and line + opening_lines < last_cut < extent[1] - 1:
        before, after = _split(unsettled[0], last_cut - line - opening_lines)
        settled, unsettled = (*settled, before), (after, *unsettled[1:])
        reopening = "\n".join(lines[line : line + opening_lines]) + "\n"
        line = last_cut
    return Tail(settled, sum(map(len, lines[:line])) + line, unsettled, reopening)


def _block_starts(tokens: Sequence[Token], lines: Sequence[str]) -> Iterator[tuple[int, int]]:
    """Tokens, with their lines, from which the rest parses the same without what came before."""
    number = 0
    for index, token in enumerate(tokens):
        if not token.map:
            continue
        line = token.map[0]
        if token.level == 0:
            number = int(token.attrs.get("start", 1))
            yield index, line
        elif token.level == 1 and token.type == "list_item_open":
            # Alone, an item could head a table, and "1." in second place would lose its count.
            if "|" not in lines[line] and int(token.info or number) == number:
                yield index, line
            number += 1


def _is_fresh_start(lines: Sequence[str], line: int) -> bool:
    """After a blank line, only an indent or a list marker can go on with the block before."""
    return line > 0 and not lines[line - 1] and not _GOES_ON.match(lines[line])


def _split(block: Block, body_lines: int) -> tuple[Block, Block]:
    if isinstance(block, Code):
        before, after = block.lines[:body_lines], block.lines[body_lines:]
        return block._replace(lines=before), block._replace(lines=after)
    assert isinstance(block, Table)
    header, *body = block.rows
    return (
        block._replace(rows=(header, *body[:body_lines])),
        block._replace(rows=(header, *body[body_lines:])),
    )


def _joined(earlier: list[Block], later: Sequence[Block], reopening: str) -> list[Block]:
    if not reopening:
        return [*earlier, *later]
    whole: Block
    match earlier[-1], later[0]:
        case Code() as before, Code() as after:
            whole = after._replace(lines=before.lines + after.lines)
        case Table() as above, Table() as below:
            whole = above._replace(rows=above.rows + below.rows[1:])
    return [*earlier[:-1], whole, *later[1:]]


def _without_undecided_line(text: str) -> str:
    start = text.rfind("\n") + 1
    return (
        text[:start] if len(text) - start < 400 and _UNDECIDED_LINE.fullmatch(text, start) else text
    )
