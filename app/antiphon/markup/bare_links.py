"""Turning web addresses in running text into links."""

import re
from collections.abc import Iterator

from markdown_it.rules_core import StateCore
from markdown_it.token import Token

# ASCII only, since Chinese text runs on after an address without a space.
_ADDRESS = re.compile(
    r"(?<![A-Za-z])https?://\w(?:[\w.~:/?#@!$&*+,;=%-]|\([\w.,%-]*\))*(?<![.,:;!?*])", re.A
)


def link_bare_addresses(state: StateCore) -> None:
    for token in state.tokens:
        if token.children and "://" in token.content:
            token.children = list(_linked(token.children))


def _linked(tokens: list[Token]) -> Iterator[Token]:
    in_link = False
    for token in tokens:
        if token.tag == "a":
            in_link = token.nesting > 0
        if in_link or token.type != "text":
            yield token
            continue
        done = 0
        for match in _ADDRESS.finditer(token.content):
            yield _text(token.content[done : match.start()])
            yield Token("link_open", "a", 1, attrs={"href": match[0]})
            yield _text(match[0])
            yield Token("link_close", "a", -1)
            done = match.end()
        yield _text(token.content[done:])


def _text(content: str) -> Token:
    return Token("text", "", 0, content=content)
