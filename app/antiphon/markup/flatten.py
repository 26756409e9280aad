"""From the parser's tokens to blocks."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from markdown_it.token import Token

from antiphon.markup.blocks import (
    Block,
    Code,
    Formula,
    Level,
    Nesting,
    Paragraph,
    Rule,
    Span,
    Spans,
    Style,
    Table,
)

BULLET, TO_DO, DONE = "•", "☐", "☑"

_BOXES = {"[ ] ": TO_DO, "[x] ": DONE, "[X] ": DONE}
_STYLES = {"strong": Style.BOLD, "em": Style.ITALIC, "s": Style.STRUCK}
_LITERALS = {"code_inline": Style.CODE, "math_inline": Style.MATH}
_LANGUAGE = re.compile(r"[\w+#.-]{0,32}")


def flatten(tokens: Sequence[Token]) -> Iterator[Block]:
    levels: list[Level] = []
    numbers: list[int | None] = []
    remaining = iter(tokens)
    for token in remaining:
        block: Block | None = None
        match token.type:
            case "bullet_list_open":
                numbers.append(None)
            case "ordered_list_open":
                numbers.append(int(token.attrs.get("start", 1)))
            case "bullet_list_close" | "ordered_list_close":
                numbers.pop()
            case "list_item_open":
                number = numbers[-1]
                levels.append(Level(marker=BULLET if number is None else f"{number}."))
                numbers[-1] = None if number is None else number + 1
            case "blockquote_open":
                levels.append(Level(is_quote=True))
            case "list_item_close" | "blockquote_close":
                if levels[-1].marker:
                    block = Paragraph(tuple(levels), ())
                levels.pop()
            case _:
                block = _leaf(token, remaining, tuple(levels))
        if block is not None:
            yield block
            levels = [Level(level.is_quote) for level in levels]


def _leaf(token: Token, remaining: Iterator[Token], nesting: Nesting) -> Block | None:
    match token.type:
        case "paragraph_open":
            return _with_box(Paragraph(nesting, _spans(next(remaining))))
        case "heading_open":
            return Paragraph(nesting, _spans(next(remaining)), int(token.tag[1]))
        case "fence" | "code_block":
            return _code(token, nesting)
        case "table_open":
            return _table(remaining, nesting)
        case "math_block":
            return Formula(nesting, token.content)
        case "math_unclosed":
            return Paragraph(nesting, (Span(token.content),))
        case "hr":
            return Rule(nesting)
    return None


def _code(token: Token, nesting: Nesting) -> Code:
    assert token.map
    lines = tuple(token.content.split("\n")[:-1])
    language = _LANGUAGE.match(token.info.strip())
    closed = token.map[1] - token.map[0] != len(lines) + 1
    return Code(nesting, language[0] if language else "", lines, closed)


def _table(remaining: Iterator[Token], nesting: Nesting) -> Table:
    alignments = []
    rows: list[list[Spans]] = []
    while (token := next(remaining)).type != "table_close":
        if token.type == "tr_open":
            rows.append([])
        elif token.type == "th_open":
            alignments.append(str(token.attrs.get("style", "")).removeprefix("text-align:"))
        elif token.type == "inline":
            rows[-1].append(_spans(token))
    return Table(nesting, tuple(alignments), tuple(map(tuple, rows)))


def _with_box(paragraph: Paragraph) -> Paragraph:
    nesting, spans, _ = paragraph
    if not (spans and nesting and nesting[-1].marker == BULLET and spans[0].text[:4] in _BOXES):
        return paragraph
    box, rest = _BOXES[spans[0].text[:4]], spans[0]._replace(text=spans[0].text[4:])
    return Paragraph((*nesting[:-1], Level(marker=box)), (rest, *spans[1:]))


def _spans(inline: Token) -> Spans:
    merged: list[Span] = []
    pieces = (piece for piece in _pieces(inline.children or []) if piece.text)
    for (style, link), group in groupby(pieces, lambda piece: (piece.style, piece.link)):
        if Style.MATH in style:
            merged += group
        else:
            merged.append(Span("".join(piece.text for piece in group), style, link))
    return tuple(merged)


def _pieces(tokens: Sequence[Token]) -> Iterator[Span]:
    styles, link = [Style.PLAIN], ""
    for token in tokens:
        if token.tag in _STYLES:
            if token.nesting > 0:
                styles.append(styles[-1] | _STYLES[token.tag])
            else:
                styles.pop()
        elif token.tag == "a":
            link = str(token.attrs.get("href", ""))
        elif token.tag == "br":
            yield Span("\n", styles[-1], link)
        elif token.type == "image":
            address = str(token.attrs["src"])
            yield Span(token.content or address, styles[-1], link or address)
        else:
            yield Span(token.content, styles[-1] | _LITERALS.get(token.type, Style.PLAIN), link)
