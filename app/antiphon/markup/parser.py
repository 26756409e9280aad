"""The dialect of Markdown that replies are read in."""

import re
from itertools import pairwise

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock, paragraph
from markdown_it.rules_core import StateCore
from markdown_it.rules_inline import StateInline
from markdown_it.rules_inline.state_inline import Scanned

from antiphon.markup.bare_links import link_bare_addresses
from antiphon.markup.math_syntax import math_block, math_inline

_SAFE_LINK = re.compile(r"https?://[^\s/\\]|mailto:\S", re.I)
_CJK = re.compile("[\u2e80-\ua4cf\uac00-\ud7af\uf900-\ufaff\uff00-\uffef\U00020000-\U0003ffff]")
_LINE_BREAK = re.compile(r"<br ?/?>")
# The parser drops what is nested deeper than its limit, so containers stop opening short of it.
_MAX_CONTAINER_LEVEL = 16


def is_safe_link(address: str) -> bool:
    return _SAFE_LINK.match(address) is not None


class _Dialect(MarkdownIt):
    def validateLink(self, url: str) -> bool:
        """Any other link or image stays as typed."""
        return is_safe_link(url)


class _CjkAwareState(StateInline):
    def scanDelims(self, start: int, canSplitWord: bool) -> Scanned:
        """CommonMark wants a space beside `**` that touches punctuation; Chinese has no spaces."""
        scanned = super().scanDelims(start, canSplitWord)
        end = start + scanned.length
        before = self.src[start - 1] if start else " "
        after = self.src[end] if end < self.posMax else " "
        if canSplitWord and _CJK.search(before + after):
            return Scanned(not after.isspace(), not before.isspace(), scanned.length)
        return scanned


def _parse_inlines(state: StateCore) -> None:
    for opening, token in pairwise(state.tokens):
        if token.type == "inline":
            token.children = []
            env = {**state.env, "in_cell": opening.tag in ("th", "td")}
            inline = _CjkAwareState(token.content, state.md, env, token.children)
            state.md.inline.tokenize(inline)
            for finish in state.md.inline.ruler2.getRules(""):
                finish(inline)


def _cell_break(state: StateInline, silent: bool) -> bool:
    """`<br>` is the only way to break a line inside a table's cell."""
    match = _LINE_BREAK.match(state.src, state.pos, state.posMax)
    if not match or not state.env.get("in_cell"):
        return False
    if not silent:
        state.push("hardbreak", "br", 0)
    state.pos = match.end()
    return True


def _too_deep(state: StateBlock, line: int, end: int, silent: bool) -> bool:
    return state.level >= _MAX_CONTAINER_LEVEL and paragraph(state, line, end, silent)


def _build() -> MarkdownIt:
    parser = _Dialect("commonmark", {"html": False, "breaks": True, "xhtmlOut": False})
    parser.enable(["table", "strikethrough"])
    parser.block.ruler.before("blockquote", "too_deep", _too_deep)
    parser.block.ruler.before("table", "math_block", math_block, {"alt": ["paragraph"]})
    parser.inline.ruler.before("escape", "math_inline", math_inline)
    parser.inline.ruler.before("autolink", "cell_break", _cell_break)
    parser.core.ruler.at("inline", _parse_inlines)
    parser.core.ruler.push("bare_links", link_bare_addresses)
    return parser


PARSER = _build()
