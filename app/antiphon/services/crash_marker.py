"""Remembers which models are loaded, so that the start after a crash can leave them alone."""

import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

import psutil


class CrashMarker:
    """One file for each running process, which a clean exit removes."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._path = folder / f"loaded-{os.getpid()}-{psutil.Process().create_time():.0f}"

    def take_crashed(self) -> frozenset[Path]:
        crashed: set[Path] = set()
        for marker in self._folder.glob("loaded-*-*"):
            with suppress(OSError, ValueError):
                if not _is_running(marker):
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


def _is_running(marker: Path) -> bool:
    _, pid, started_at = marker.name.split("-")
    try:
        return abs(psutil.Process(int(pid)).create_time() - int(started_at)) < 2
    except psutil.Error:
        return False
