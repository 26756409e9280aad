"""The ways in which tool formats write values."""

import json
from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Notation:
    quote: str
    escape: Callable[[str], str]
    # Around a key, and after its value.
    member: tuple[str, str, str]
    braces: tuple[str, str]
    comma: str
    # GBNF for one character of a string.
    character: str
    # Longer than one character, so allowed only where the length is free.
    sequence: str
    # For arrays and objects within the arguments, where that is another.
    inner: "Notation | None" = None


JSON = Notation(
    quote='"',
    escape=lambda text: json.dumps(text, ensure_ascii=False)[1:-1],
    member=('"', '": ', ""),
    braces=("{", "}"),
    comma=", ",
    character=r'[^"\\\x00-\x1f] | "\\" ["\\/bfnrt]',
    sequence=r'"\\u" [0-9a-fA-F]{4}',
)
GEMMA = Notation('<|"|>', str, ("", ":", ""), ("{", "}"), ",", "[^<]", '"<"+ [^<|]')
XML = Notation(
    quote="",
    escape=str,
    member=("<parameter=", ">\n", "\n</parameter>\n"),
    braces=("", ""),
    comma="",
    character="[^<]",
    sequence='"<"+ ([^</] | "/" [^<p] | "/p" [^<a])',
    inner=JSON,
)
