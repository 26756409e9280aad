"""Other apps' settings and manifests. One that cannot be read just says nothing."""

import json
import os
from pathlib import Path
from typing import Any

_MOST_BYTES = 2**22


def small_file(path: Path) -> bytes:
    try:
        return path.read_bytes() if path.is_file() and path.stat().st_size < _MOST_BYTES else b""
    except OSError:
        return b""


def json_object(path: Path) -> dict[str, Any]:
    try:
        return as_object(json.loads(small_file(path)))
    except (ValueError, RecursionError):
        return {}


def as_object(value: object) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def as_paths(*values: object) -> list[Path]:
    """Those of the values that can be paths."""
    texts = (value.strip() for value in values if isinstance(value, str))
    return [Path(text) for text in texts if _is_path(text)]


def _is_path(text: str) -> bool:
    try:
        return bool(Path(text).name) and b"\0" not in os.fsencode(text)
    except UnicodeEncodeError:
        return False
