"""SQLite's failures in users' terms."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import msgspec

from antiphon.core.errors import AntiphonError

_PASSING = {
    sqlite3.SQLITE_BUSY,
    sqlite3.SQLITE_CANTOPEN,
    sqlite3.SQLITE_FULL,
    sqlite3.SQLITE_IOERR,
    sqlite3.SQLITE_READONLY,
}


@contextmanager
def explained(path: Path) -> Iterator[None]:
    try:
        yield
    except (sqlite3.ProgrammingError, sqlite3.IntegrityError):
        raise  # Faults of this program, which no remedy of the user's would help.
    except (sqlite3.DatabaseError, msgspec.DecodeError, OSError) as error:
        raise _explain(error, str(path)) from error


def damaged(path: Path | str) -> AntiphonError:
    return AntiphonError(
        "The chat database {path} is damaged.",
        "Restore a sound backup, from Backups in the window's File menu.",
        path=str(path),
    )


def is_damage(error: AntiphonError) -> bool:
    return error.problem.cause == damaged("").problem.cause


def may_pass(error: Exception) -> bool:
    """Whether the same write could succeed once there is room, leave or a turn."""
    return isinstance(error.__cause__, OSError) or _code(error.__cause__) in _PASSING


def _code(error: BaseException | None) -> int:
    return getattr(error, "sqlite_errorcode", 0) & 0xFF


def _explain(error: Exception, path: str) -> AntiphonError:
    code = _code(error)
    if code == sqlite3.SQLITE_FULL:
        return AntiphonError(
            "Chats cannot be saved, because the disk that holds {path} is full.",
            "Free some space, then try again.",
            path=path,
        )
    if code == sqlite3.SQLITE_BUSY:
        return AntiphonError(
            "Another program is keeping {path} locked.", "Close it, then try again.", path=path
        )
    is_damaged = code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)
    if is_damaged or isinstance(error, msgspec.DecodeError):
        return damaged(path)
    return AntiphonError(
        "The chat database {path} cannot be used: {reason}.",
        "Check that you may write to it and its folder, and that the disk has room.",
        path=path,
        reason=getattr(error, "strerror", None) or str(error),
    )
