"""Typesetting TeX. Bad TeX can take arbitrarily long, so this belongs in a killable process."""

import re
import unicodedata
from collections.abc import Callable
from itertools import groupby
from typing import NamedTuple
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

_EM = 100
_WORDS = "words:"
# Numbers are set far to the right of a page that a chat does not have.
_NUMBERING = re.compile(r"\\(?:label|tag\*?)\{[^}]*\}|\\nonumber|\\(?:begin|end)\{equation\*?\}")


class Drawing(NamedTuple):
    """Sizes are in ems. The ink is SVG's `currentColor`."""

    svg: str
    width: float
    ascent: float
    descent: float


def typeset(tex: str, display: bool) -> Drawing:
    """Raises if the TeX is not understood; what it raises is up to the libraries."""
    from ziamath.config import config
    from ziamath.tex import tex2mml
    from ziamath.zmath import Latex, Math

    config.svg2 = False
    config.math.color = "currentColor"
    tex = _NUMBERING.sub("", tex).replace("{align}", "{align*}")
    mathml = ElementTree.fromstring(tex2mml(tex, inline=not display))
    if unknown := re.search(r"\\[A-Za-z]+", "".join(mathml.itertext())):
        raise ValueError(f"unknown command {unknown[0]}")
    font = Latex("x").font
    for element in list(mathml.iter()):
        _reserve_missing_glyphs(element, lambda letter: bool(font.glyphindex(letter)))
    svg = Math(mathml, size=_EM, margin=_EM / 20).svgxml()
    for element in svg.iter("rect"):
        _fill_reserved(element)
    _, top, width, height = (float(number) / _EM for number in svg.attrib["viewBox"].split())
    return Drawing(ElementTree.tostring(svg, "unicode"), width, -top, height + top)


def _reserve_missing_glyphs(element: Element, has_glyph: Callable[[str], bool]) -> None:
    """The math font has no Chinese: leave room, labelled with the text, for the system's font."""
    text = element.text or ""
    if all(map(has_glyph, text.strip())):
        return
    tag, element.tag, element.text = element.tag, "mrow", None
    for present, group in groupby(text, has_glyph):
        letters = "".join(group)
        if present:
            ElementTree.SubElement(element, tag).text = letters
            continue
        width = sum(0.9 if unicodedata.east_asian_width(x) in "WF" else 0.55 for x in letters)
        size = {"width": f"{width}em", "height": "0.78em", "depth": "0.12em"}
        ElementTree.SubElement(element, "mspace", size, mathbackground=_WORDS + letters)


def _fill_reserved(element: Element) -> None:
    if not element.get("fill", "").startswith(_WORDS):
        return
    top, height = float(element.attrib["y"]), float(element.attrib["height"])
    element.tag, element.text = "text", element.attrib["fill"].removeprefix(_WORDS)
    element.attrib = {
        "x": element.attrib["x"],
        "y": str(top + height * 0.87),
        "font-size": str(height),
        "fill": "currentColor",
    }
