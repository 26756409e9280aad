"""Markdown without its marks, for places that draw one style of text."""

from antiphon.markup.blocks import Block, Code, Formula, Paragraph, Spans, Table
from antiphon.markup.flatten import flatten
from antiphon.markup.parser import PARSER

_INDENT = "    "


def plain_text(source: str) -> str:
    blocks = flatten(PARSER.parse(source + "\n"))
    return "\n".join(filter(None, (_lead(block) + _words(block) for block in blocks)))


def _lead(block: Block) -> str:
    marks = (f"{level.marker} " if level.marker else _INDENT for level in block.nesting)
    return "".join(marks)


def _words(block: Block) -> str:
    match block:
        case Paragraph():
            return _joined(block.spans)
        case Code():
            return "\n".join(block.lines)
        case Table():
            return "\n".join(" · ".join(map(_joined, filter(None, row))) for row in block.rows)
        case Formula():
            return block.tex.strip()
    return ""


def _joined(spans: Spans) -> str:
    return "".join(span.text for span in spans)
