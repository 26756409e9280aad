"""Pieces of GBNF: exact text, counts, ranges of numbers and regular expressions."""

import math
import re
from collections.abc import Iterator

from antiphon.engine.protocol.schemas import Schema

# llama.cpp refuses counts not far above this.
_LARGEST_COUNT = 1000
# Bounds where the schema has none, so that a small model cannot write digits for ever.
_LARGEST = 10**15 - 1

_CLASSES = {"d": "0-9", "w": "0-9A-Za-z_", "s": " "}
_PATTERN_PART = re.compile(
    r"(?P<count>[*+?]|\{\d{1,3}(?:,\d{0,3})?\})\??|(?P<group>\((?:\?:)?(?!\?)|[|)])"
    r"|\[(?P<set>(?:\\[dws]|\\[^\w\"\\]|[^]\\\"\0-\x1f])+)\]|\\(?P<kind>[dws])"
    r"|\\(?P<escaped>[^\w\"\\])|(?P<plain>[^\\\"^$(\[{\0-\x1f])|(?P<other>.)",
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
    above, below = schema.get("exclusiveMinimum"), schema.get("exclusiveMaximum")
    low = max(-_LARGEST, schema.get("minimum", -_LARGEST), -_LARGEST if above is None else above)
    high = min(_LARGEST, schema.get("maximum", _LARGEST), _LARGEST if below is None else below)
    first, last = math.ceil(low), math.floor(high)
    least, most = first + (first == above), last - (last == below)
    ways = [*_naturals(least, most)]
    ways += (f'"-" {way}' for way in _naturals(max(-most, 1), -least))
    if not whole:
        for sign, start, end in (("", first, last), ("-", -last, -first)):
            if wholes := " | ".join(_naturals(start, end - 1)):
                ways.append(f'"{sign}" ({wholes}) "." [0-9]{{0,8}} [1-9]')
    # Bounds with less than a whole number between them leave the middle.
    return " | ".join(ways) or literal(repr((low + high) / 2))


def _naturals(least: int, most: int) -> Iterator[str]:
    """Alternatives for the whole numbers in a range, leaving out negative ones."""
    start = max(least, 0)
    while start <= most:
        free = 0
        while start and start % 10 ** (free + 1) == 0 and start + 10 ** (free + 1) - 1 <= most:
            free += 1
        size = 10**free
        lead, first = divmod(start // size, 10)
        last = min(9, first + (most - start + 1) // size - 1)
        yield f"{literal(str(lead or ''))} [{first}-{last}]" + " [0-9]" * free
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
