"""Pieces of GBNF: exact text, counts, ranges of numbers and regular expressions."""

import math
import re
from collections.abc import Iterator
from decimal import Decimal

from antiphon.engine.grammar.schemas import Schema

# llama.cpp refuses counts not far above this.
_LARGEST_COUNT = 1000
# Numbers end somewhere, so that a small model cannot write digits for ever.
_INTEGER = '"-"? ("0" | [1-9] [0-9]{0,18})'
_FRACTION = ' ("." [0-9]{1,16})? ([eE] [-+]? [0-9]{1,2})?'
_LARGEST = 10**15 - 1
_MOST_PLACES = 6

_CLASSES = {"d": "0-9", "w": "0-9A-Za-z_", "s": " "}
_PATTERN_PART = re.compile(
    r"(?P<count>[*+?]|\{\d{1,3}(?:,\d{0,3})?\})\??(?!\+)|(?P<group>\((?:\?:)?(?!\?)|[|)])"
    r"|\[(?P<set>(?:\\[dws]|\\[^\w\"\\]|[^]\\\"\0-\x1f])+)\]|\\(?P<kind>[dws])"
    r"|\\(?P<escaped>[^\w\"\\])|(?P<plain>[^\\\"^$(\[{*+?\0-\x1f])|(?P<other>.)",
    re.S,
)
# What would need an escape, or open a tag, in some format.
_UNSAFE = r'"\\<\x00-\x1f'


def literal(text: str) -> str:
    escaped = re.sub(r'["\\\0-\x1f]', lambda found: f"\\x{ord(found[0]):02x}", text)
    return f'"{escaped}"'


def count(least: int, most: int | None) -> str:
    shown = "" if most is None or most > _LARGEST_COUNT else int(most)
    return f"{{{min(int(least), _LARGEST_COUNT)},{shown}}}"


def number(schema: Schema, whole: bool) -> str:
    if not schema.keys() & {"minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum"}:
        return _INTEGER if whole else _INTEGER + _FRACTION
    ways: list[str] = []
    for places in range(1 if whole else _MOST_PLACES + 1):
        least = max(_scaled(schema, "minimum", "exclusiveMinimum", places, 1))
        most = -max(_scaled(schema, "maximum", "exclusiveMaximum", places, -1))
        ways += _decimals(max(least, 0), most, places)
        ways += (f'"-" {way}' for way in _decimals(max(-most, 1), -least, places))
    if not ways:
        raise ValueError("no number lies within its bounds")
    return " | ".join(ways)


def _scaled(schema: Schema, bound: str, exclusive: str, places: int, sign: int) -> Iterator[int]:
    """Lower bounds, in units of the last decimal place. With a `sign` of -1, for the negation."""
    yield -_LARGEST
    if bound in schema:
        yield math.ceil(sign * Decimal(str(schema[bound])).scaleb(places))
    if (limit := schema.get(exclusive, False)) is not False:
        limit = schema[bound] if limit is True else limit  # The older drafts' way.
        yield math.floor(sign * Decimal(str(limit)).scaleb(places)) + 1


def _decimals(start: int, most: int, places: int) -> Iterator[str]:
    """Alternatives for a range of whole numbers, with a point `places` digits from the end."""
    while start <= most:
        free = 0
        while start % (size := 10 ** (free + 1)) == 0 and start + size - 1 <= most:
            if not start and free == places:  # Any more would allow zeros in front.
                break
            free += 1
        size = 10**free
        lead, first = divmod(start // size, 10)
        last = min(9, first + (most - start + 1) // size - 1)
        fixed = str(lead or "").rjust(places - free, "0")
        digits = [*map(literal, fixed), f"[{first}-{last}]", *["[0-9]"] * free]
        if places:
            digits.insert(-places, '"."')
        yield " ".join(digits)
        start += (last - first + 1) * size


def from_pattern(pattern: str) -> str | None:
    """Some of the texts that match. None if it needs look-arounds, references or escapes."""
    try:
        re.compile(pattern)
    except re.error:
        return None
    parts = []
    for part in _PATTERN_PART.finditer(pattern.removeprefix("^").removesuffix("$")):
        kind = part.lastgroup or ""
        match kind, text := part[kind]:
            case "other", _:
                return None
            case (("count" | "group"), _):
                parts.append(text.removesuffix("?:"))
            case "set", _:
                parts.append(_character_set(text))
            case "kind", _:
                parts.append(f"[{_CLASSES[text]}]")
            case "plain", ".":
                parts.append(f"[^{_UNSAFE}]")
            case _:
                parts.append(literal(text))
    return f"({' '.join(parts)})"


def _character_set(text: str) -> str:
    def member(found: re.Match[str]) -> str:
        letter = found[0][-1]
        return _CLASSES.get(letter) or f"\\U{ord(letter):08x}"

    members = re.sub(r"\\.|-$|\[", member, text)
    return f"[{members}{_UNSAFE}]" if text.startswith("^") else f"[{members}]"
