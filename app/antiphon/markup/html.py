"""Markdown as HTML that is safe to open: it runs nothing and loads nothing."""

from collections.abc import Sequence
from html import escape

from markdown_it.renderer import RendererHTML
from markdown_it.token import Token

from antiphon.markup.parser import PARSER


class _Renderer(RendererHTML):
    def image(self, tokens: Sequence[Token], idx: int, *_rest: object, **_named: object) -> str:
        address = str(tokens[idx].attrs["src"])
        return f'<a href="{escape(address)}">{escape(tokens[idx].content or address)}</a>'

    def math_inline(self, tokens: Sequence[Token], idx: int, *_rest: object) -> str:
        return f'<code class="math">{escape(tokens[idx].content)}</code>'

    def math_block(self, tokens: Sequence[Token], idx: int, *_rest: object) -> str:
        return f'<pre class="math">{escape(tokens[idx].content)}</pre>\n'

    math_unclosed = math_block


def to_html(markdown: str) -> str:
    """A fragment in which raw HTML is text, images are links and formulas are their TeX."""
    return _Renderer().render(PARSER.parse(markdown), PARSER.options, {})
