"""Whole copies of the chat database: making them in rotation, and going back to one."""

import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

from antiphon.core.errors import AntiphonError
from antiphon.core.files import PARTIAL_SUFFIX, replacing
from antiphon.core.folders import Folders
from antiphon.core.progress import Watch
from antiphon.storage import user_files
from antiphon.storage.database import Database, version_of
from antiphon.storage.database_errors import damaged, explained, is_damage

DAY_S = 24 * 3600
MOST_BACKUPS = 7
MOST_DAYS = 14
_STAMP = "%Y%m%d-%H%M%S-%f"
_ROUTINE, _REPLACED = "chats", "replaced"


class Backup(NamedTuple):
    made_at: float
    path: Path
    size_bytes: int
    # It holds the chats that a restore replaced, and is outside the rotation.
    is_replaced: bool


def backups(folders: Folders) -> list[Backup]:
    """Newest first."""
    found = []
    for path in folders.backups.glob("*.sqlite"):
        kind, _, stamp = path.stem.partition("-")
        with suppress(ValueError, OSError):
            made_at = datetime.strptime(stamp, _STAMP).replace(tzinfo=UTC).timestamp()
            found.append(Backup(made_at, path, path.stat().st_size, kind != _ROUTINE))
    return sorted(found, reverse=True)


def back_up_if_due(folders: Folders, watch: Watch) -> None:
    if not any(_age_s(backup) < DAY_S for backup in _routine(folders)):
        back_up(folders, watch)


def back_up(folders: Folders, watch: Watch) -> None:
    """Old ones go only once the database has proved sound, since they may be all that is left."""
    with closing(Database(folders.database)) as db:
        _copy(db, folders, _ROUTINE, watch)
    for place, backup in enumerate(_routine(folders)):
        # After a long absence, the one before stays too: the database may have been lost since.
        if place >= MOST_BACKUPS or (place > 1 and _age_s(backup) > MOST_DAYS * DAY_S):
            remove(backup)


def remove(backup: Backup) -> None:
    with user_files.reading(backup.path):
        backup.path.unlink(missing_ok=True)


def restore(folders: Folders, backup: Backup | None) -> Path:
    """None starts with no chats. Gives the file that keeps the database as it was."""
    with explained(folders.database), _sound(backup) as source:
        try:
            with closing(Database(folders.database)) as db:
                kept = _copy(db, folders, _REPLACED, Watch())
        except AntiphonError as error:
            if not is_damage(error):
                raise
            kept = _move_aside(folders.database)
        # Through SQLite, which makes it one transaction that other processes can follow.
        with closing(Database(folders.database)) as db:
            db.replace_with(source)
    return kept


@contextmanager
def _sound(backup: Backup | None) -> Iterator[sqlite3.Connection]:
    path = backup.path if backup else Path()
    address = f"{path.absolute().as_uri()}?immutable=1&mode=ro" if backup else ":memory:"
    with explained(path):
        source = sqlite3.connect(address, uri=True)
    with closing(source):
        with explained(path):
            is_whole = source.execute("PRAGMA quick_check(1)").fetchall() == [("ok",)]
            # To SQLite, a file cut to nothing is a sound database.
            if backup and not (is_whole and version_of(source, path)):
                raise damaged(path)
        yield source


def _copy(db: Database, folders: Folders, kind: str, watch: Watch) -> Path:
    db.check(watch)
    target = folders.backups / f"{kind}-{_now()}.sqlite"
    with explained(target):
        folders.backups.mkdir(mode=0o700, exist_ok=True)
        for left_by_a_crash in folders.backups.glob(f"*{PARTIAL_SUFFIX}*"):
            left_by_a_crash.unlink()
        with replacing(target) as partial:
            db.copy_to(partial, watch)
    return target


def _move_aside(path: Path) -> Path:
    kept = path.with_stem(f"{path.stem}.damaged-{_now()}")
    # The WAL first: one left behind would be played into the next database.
    for ending in ("-wal", "-shm", ""):
        with suppress(FileNotFoundError):
            Path(f"{path}{ending}").rename(f"{kept}{ending}")
    return kept


def _routine(folders: Folders) -> list[Backup]:
    return [backup for backup in backups(folders) if not backup.is_replaced]


def _age_s(backup: Backup) -> float:
    """One dated in the future, by a clock that was wrong, must not put off the next."""
    return abs(time.time() - backup.made_at)


def _now() -> str:
    return datetime.now(UTC).strftime(_STAMP)
