"""The app's values as JSON, and back with their types checked."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

import msgspec

T = TypeVar("T")


def to_json(value: object, indent: int | None = None) -> str:
    plain = msgspec.to_builtins(value, enc_hook=str, str_keys=True)
    separators = (",", ": " if indent else ":")
    return well_formed(json.dumps(plain, ensure_ascii=False, indent=indent, separators=separators))


def decoder(kind: type[T]) -> Callable[[str], T]:
    """For what `to_json` wrote. Making one is slow, and using it quick."""
    return msgspec.json.Decoder(kind, dec_hook=_path).decode


def from_plain(value: object, kind: type[T]) -> T:
    """For JSON that is parsed already. Raises ValueError, naming the field that is wrong."""
    return msgspec.convert(value, kind, strict=False, dec_hook=_path, str_keys=True)


def well_formed(text: str) -> str:
    """Qt and JavaScript can both hand over half of an emoji, which UTF-8 cannot hold."""
    if text.isascii():
        return text
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def _path(_kind: type, text: str) -> Path:
    return Path(text)
