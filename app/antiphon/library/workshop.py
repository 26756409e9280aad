"""The hidden scratch folder in which a model is made, on the disk where it will stay."""

import filecmp
import itertools
import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil

from antiphon.core.errors import AntiphonError

_PREFIX = ".import-"


@contextmanager
def workshop(models: Path) -> Iterator[Path]:
    models.mkdir(parents=True, exist_ok=True)
    # An import that was killed leaves gigabytes behind, under the ID of its process.
    for folder in models.glob(f"{_PREFIX}*"):
        owner = folder.name.split("-")[1]
        if owner.isdecimal() and not psutil.pid_exists(int(owner)):
            shutil.rmtree(folder, ignore_errors=True)
    prefix = f"{_PREFIX}{os.getpid()}-"
    with tempfile.TemporaryDirectory(None, prefix, models, ignore_cleanup_errors=True) as name:
        yield Path(name)


def bytes_in(folder: Path) -> int:
    total = 0
    for parent, _folders, names in os.walk(folder):
        for name in names:
            with suppress(FileNotFoundError):  # It has just been moved into place.
                total += Path(parent, name).stat().st_size
    return total


def require_room(scratch: Path, needed_bytes: int) -> None:
    free = shutil.disk_usage(scratch).free
    if free < needed_bytes:
        raise AntiphonError(
            "This needs {needed:.1f} GB, but the disk with the models has {free:.1f} GB free.",
            "Free some space, or choose a smaller model.",
            needed=needed_bytes / 1e9,
            free=free / 1e9,
        )


def publish(made: Path, wanted: Path) -> Path:
    """Moves a finished file into place. A different model of the same name is left alone."""
    target, numbers = wanted, itertools.count(2)
    while target.exists():
        if filecmp.cmp(made, target, shallow=False):
            return target
        target = wanted.with_stem(f"{wanted.stem}-{next(numbers)}")
    with made.open("rb+") as written:
        os.fsync(written.fileno())
    return made.replace(target)
