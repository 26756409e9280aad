"""Files from a repository, which reach their places only once all are whole and verified."""

import hashlib
import os
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

from antiphon.core.errors import AntiphonError
from antiphon.core.progress import Stage, Watch
from antiphon.library.hub.connection import Connection, with_hub
from antiphon.library.hub.lookup import look_up
from antiphon.library.hub.meter import Meter
from antiphon.library.hub.records import RemoteFile, Repository
from antiphon.library.hub.reference import Reference
from antiphon.library.hub.refusals import nonsense, refusal
from antiphon.library.hub.transfer import WrongBytes, transfer
from antiphon.library.workshop import require_room

T = TypeVar("T")

_PARTIAL = ".part"
_READ_BYTES = 2**24


class _Mismatch(Exception):
    """The named file failed its check."""


def from_repository(reference: Reference, work: Callable[[Repository], T], watch: Watch) -> T:
    """Runs work that downloads. If a file turns out wrong, it may have just been replaced."""
    watch.report(Stage.CHECKING)
    with suppress(_Mismatch):
        return work(look_up(reference, watch))
    try:
        return work(look_up(reference, watch))
    except _Mismatch as mismatch:
        raise AntiphonError(
            "{name} arrived twice with the wrong size or checksum, and was thrown away.",
            "Try again later. A proxy or mirror may be holding another version of it.",
            name=str(mismatch),
        ) from None


def download(
    repository: Repository,
    targets: Mapping[RemoteFile, Path],
    scratch: Path,
    watch: Watch,
    room_after_bytes: int = 0,
) -> None:
    """Blocks. Goes on from what an earlier call left in `scratch`. The first file arrives last."""
    if not all(file.checksum for file in targets):
        gated = refusal(repository.name, 403, {"x-error-code": "GatedRepo"})
        raise gated if repository.is_gated else nonsense()
    missing = [file for file, target in targets.items() if not _holds(target, file, watch)]
    partials = {file: _partial(file, scratch) for file in missing}
    current = {_partial(file, scratch) for file in repository.files}
    for stale in set(scratch.glob(f"*{_PARTIAL}")) - current:
        stale.unlink()
    _fetch(repository, partials, scratch, watch, room_after_bytes)
    if wrong := [file for file in missing if not _holds(partials[file], file, watch)]:
        for file in wrong:
            partials[file].unlink()
        raise _Mismatch(wrong[0].name)
    for file, partial in reversed(partials.items()):
        with partial.open("rb+") as written:
            os.fsync(written.fileno())
        targets[file].parent.mkdir(parents=True, exist_ok=True)
        partial.replace(targets[file])


def _partial(file: RemoteFile, scratch: Path) -> Path:
    """Named by content, so that the bytes of an older version are never continued."""
    key = hashlib.sha256(f"{file.checksum} {file.path}".encode()).hexdigest()[:24]
    return scratch / f"{key}{_PARTIAL}"


def _fetch(
    repository: Repository,
    partials: Mapping[RemoteFile, Path],
    scratch: Path,
    watch: Watch,
    room_after_bytes: int,
) -> None:
    for partial in partials.values():
        partial.touch()
    total = sum(file.size_bytes for file in partials)
    held = sum(partial.stat().st_size for partial in partials.values())
    require_room(scratch, total - held + room_after_bytes)
    meter = Meter(total, held, watch)

    async def fetch_all(hub: Connection) -> None:
        for file, partial in partials.items():
            # It is then too short, and so fails its check.
            with suppress(WrongBytes):
                await transfer(hub, repository, file, partial, meter)

    if held < total:
        meter.report()
        with_hub(fetch_all, watch, meter.tick)
        meter.report()


def _holds(path: Path, file: RemoteFile, watch: Watch) -> bool:
    if not path.is_file() or path.stat().st_size != file.size_bytes:
        return False
    is_blob = len(file.checksum) == 40
    digest = hashlib.sha1(b"blob %d\0" % file.size_bytes) if is_blob else hashlib.sha256()
    with path.open("rb") as data:
        while chunk := data.read(_READ_BYTES):
            digest.update(chunk)
            watch.report(Stage.CHECKING, data.tell() / file.size_bytes)
    return digest.hexdigest() == file.checksum
