"""The labels of headings and list items, which Word works out rather than stores."""

import re
from xml.etree.ElementTree import Element

from antiphon.storage.attachments.word_package import value

_LEVELS = 9
_ROMAN = (
    *((1000, "m"), (900, "cm"), (500, "d"), (400, "cd"), (100, "c"), (90, "xc"), (50, "l")),
    *((40, "xl"), (10, "x"), (9, "ix"), (5, "v"), (4, "iv"), (1, "i")),
)


class Labels:
    def __init__(self, styles: Element, numbering: Element) -> None:
        self._styles = {style.get("styleId"): style for style in styles.iter("style")}
        self._lists = {each.get("numId"): each for each in numbering.iter("num")}
        self._levels = {
            (design.get("abstractNumId"), int(level.get("ilvl", 0))): level
            for design in numbering.iter("abstractNum")
            for level in design.iter("lvl")
        }
        self._counts: dict[str, dict[int, int]] = {}
        self._begun: set[tuple[str, int]] = set()

    def next(self, paragraph: Element) -> str:
        """What goes before this paragraph's text. Paragraphs must come in order."""
        style = self._styles.get(value(paragraph, "pPr/pStyle"), paragraph)
        heading = re.fullmatch(r"heading ([1-6])", value(style, "name"), re.I)
        list_id, depth = (
            value(paragraph, path) or value(style, path, "0")
            for path in ("pPr/numPr/numId", "pPr/numPr/ilvl")
        )
        level = max(0, min(int(depth), _LEVELS - 1))
        label = self._label(list_id, level) if list_id in self._lists else ""
        if heading:
            return f"{'#' * int(heading[1])} {label} " if label else f"{'#' * int(heading[1])} "
        return f"{'  ' * level}{label} " if label else ""

    def _label(self, list_id: str, level: int) -> str:
        design = value(self._lists[list_id], "abstractNumId")

        def setting(of_level: int, name: str, default: str = "") -> str:
            return value(self._levels.get((design, of_level), Element("")), name, default)

        if setting(level, "numFmt") == "bullet":
            return "-"
        # Lists of one design count on from each other, unless one asks to start again.
        counts = self._counts.setdefault(design, {})
        restart = value(self._lists[list_id], f"lvlOverride[@ilvl='{level}']/startOverride")
        if restart and (list_id, level) not in self._begun:
            counts[level] = int(restart)
        else:
            counts[level] = counts.get(level, int(setting(level, "start", "1")) - 1) + 1
        self._begun.add((list_id, level))
        for deeper in range(level + 1, _LEVELS):
            counts.pop(deeper, None)

        def count(place: re.Match[str]) -> str:
            of_level = int(place[1]) - 1
            number = counts.get(of_level, int(setting(of_level, "start", "1")))
            return _spelled(number, setting(of_level, "numFmt"))

        return re.sub(r"%([1-9])", count, setting(level, "lvlText")[:100])


def _spelled(number: int, style: str) -> str:
    if not 0 < number < 4000 or not style.endswith(("Letter", "Roman")):
        return str(number)
    if style.endswith("Letter"):
        repeats, letter = divmod(number - 1, 26)
        text = chr(ord("a") + letter) * (repeats + 1)
    else:
        text = ""
        for worth, digits in _ROMAN:
            repeats, number = divmod(number, worth)
            text += digits * repeats
    return text.upper() if style.startswith("upper") else text
