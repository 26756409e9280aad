"""Remembers which models are loaded, so that the start after a crash can leave them alone."""

import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from antiphon.storage.processes import is_running, this_process

_PREFIX = "loaded-"


class CrashMarker:
    """One file for each running process, which a clean exit removes."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._path = folder / f"{_PREFIX}{this_process()}"

    def take_crashed(self) -> frozenset[Path]:
        crashed: set[Path] = set()
        for marker in self._folder.glob(f"{_PREFIX}*@*"):
            with suppress(OSError, ValueError):
                if not is_running(marker.name.removeprefix(_PREFIX)):
                    names = filter(None, marker.read_bytes().split(b"\0"))
                    crashed.update(Path(os.fsdecode(name)) for name in names)
                    marker.unlink()
        return frozenset(crashed)

    def note(self, models: Iterable[Path]) -> None:
        with suppress(OSError):
            if names := b"\0".join(map(os.fsencode, models)):
                self._path.write_bytes(names)
            else:
                self._path.unlink(missing_ok=True)
