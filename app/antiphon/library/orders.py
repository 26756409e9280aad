"""Models that were asked for and are not here yet. Each order has a hidden folder until then."""

import hashlib
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from enum import StrEnum, auto
from pathlib import Path
from typing import NamedTuple

import msgspec

from antiphon.core.errors import AntiphonError
from antiphon.library.workshop import bytes_in

_FOLDER = ".downloads"
_RECORD = "order.json"
_QUEUED = "queued"


class Task(StrEnum):
    PULL = auto()
    IMPORT = auto()
    QUANTIZE = auto()


class Order(msgspec.Struct, frozen=True):
    task: Task
    # A repository, a folder of safetensors or a GGUF file.
    source: str
    # A quantization, or the path of a file in the repository.
    choice: str
    revision: str = "main"


class Unfinished(NamedTuple):
    order: Order
    held_bytes: int
    # In the window's queue, rather than paused or begun by a command.
    is_queued: bool


def unfinished(models: Path) -> list[Unfinished]:
    """The oldest first."""
    found = []
    for record in (models / _FOLDER).glob(f"*/{_RECORD}"):
        with suppress(OSError, msgspec.DecodeError):
            order, folder = msgspec.json.decode(record.read_bytes(), type=Order), record.parent
            held = bytes_in(folder) - record.stat().st_size
            entry = Unfinished(order, held, (folder / _QUEUED).exists())
            found.append((record.stat().st_mtime_ns, entry))
    return [entry for _time, entry in sorted(found, key=lambda pair: pair[0])]


def mark_queued(order: Order, models: Path, queued: bool) -> None:
    with explaining_disk_errors():
        marker = _recorded(order, models) / _QUEUED
        if queued:
            marker.touch()
        else:
            marker.unlink(missing_ok=True)


def discard(order: Order, models: Path) -> None:
    with explaining_disk_errors(), _locked(order, models):
        shutil.rmtree(_folder(order, models), ignore_errors=True)


@contextmanager
def claimed(order: Order, models: Path) -> Iterator[Path]:
    """Yields the order's folder, which outlives a failure if it holds something to resume."""
    with explaining_disk_errors(), _locked(order, models):
        folder, keep = _recorded(order, models), False
        try:
            yield folder
        except BaseException:
            begun = (*folder.glob("*.part"), *folder.rglob("*.safetensors"))
            keep = (folder / _QUEUED).exists() or any(path.stat().st_size for path in begun)
            raise
        finally:
            if not keep:
                shutil.rmtree(folder, ignore_errors=True)


@contextmanager
def explaining_disk_errors() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise AntiphonError(
            "A file could not be read or written: {reason}.",
            "Check the folder's permissions and the free disk space.",
            reason=str(error),
        ) from None


def _folder(order: Order, models: Path) -> Path:
    return models / _FOLDER / hashlib.sha256(msgspec.json.encode(order)).hexdigest()[:16]


def _recorded(order: Order, models: Path) -> Path:
    folder = _folder(order, models)
    folder.mkdir(parents=True, exist_ok=True)
    record, text = folder / _RECORD, msgspec.json.encode(order)
    if not record.exists() or record.read_bytes() != text:
        record.write_bytes(text)
    return folder


@contextmanager
def _locked(order: Order, models: Path) -> Iterator[None]:
    from filelock import FileLock, Timeout

    (models / _FOLDER).mkdir(parents=True, exist_ok=True)
    lock = FileLock(_folder(order, models).with_suffix(".lock"))
    try:
        lock.acquire(blocking=False)
    except Timeout:
        raise AntiphonError(
            "Another Antiphon is already working on {name}.",
            "Wait for it to finish, or stop it.",
            name=order.source,
        ) from None
    try:
        yield
    finally:
        lock.release()
