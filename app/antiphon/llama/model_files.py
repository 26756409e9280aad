"""A loaded model's files, which may be removed or replaced behind its back."""

import re
from pathlib import Path
from typing import NamedTuple

from antiphon.core.errors import AntiphonError, Fix

_FIRST_PART = re.compile(r"-00001-of-(\d{5})(?=\.gguf$)", re.IGNORECASE)


class _Stamp(NamedTuple):
    inode: int
    size: int
    modified_ns: int


class ModelFiles:
    def __init__(self, first: Path) -> None:
        self.parts = [first]
        if found := _FIRST_PART.search(first.name):
            self.parts += (
                first.with_name(_FIRST_PART.sub(f"-{number:05}-of-{found[1]}", first.name))
                for number in range(2, int(found[1]) + 1)
            )
        self._stamps = {part: _stamp(part) for part in self.parts}

    def check_unchanged(self) -> None:
        for part, then in self._stamps.items():
            if (now := _stamp(part)) is None:
                raise AntiphonError(
                    "{name} was moved or removed after it was loaded.",
                    "Put it back, or choose another model.",
                    Fix.CHOOSE_MODEL,
                    name=part.name,
                )
            if now != then:
                raise _changed(part)

    def check_not_overwritten(self) -> None:
        """Mapped weights outlive their file's name, but reading past a new end is fatal."""
        for part, then in self._stamps.items():
            now = _stamp(part)
            if now and then and now.inode == then.inode and now != then:
                raise _changed(part)


def _stamp(path: Path) -> _Stamp | None:
    try:
        status = path.stat()
    except OSError:
        return None
    return _Stamp(status.st_ino, status.st_size, status.st_mtime_ns)


def _changed(part: Path) -> AntiphonError:
    return AntiphonError(
        "{name} was changed after it was loaded.",
        "Try again, and the new file will be loaded.",
        name=part.name,
    )
