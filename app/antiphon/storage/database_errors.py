"""SQLite's failures in users' terms."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import msgspec

from antiphon.core.errors import AntiphonError


@contextmanager
def explained(path: Path) -> Iterator[None]:
    try:
        yield
    except (sqlite3.ProgrammingError, sqlite3.IntegrityError):
        raise  # Faults of this program, which no remedy of the user's would help.
    except (sqlite3.DatabaseError, msgspec.DecodeError, OSError) as error:
        raise _explain(error, str(path)) from error


def _explain(error: Exception, path: str) -> AntiphonError:
    code = getattr(error, "sqlite_errorcode", 0) & 0xFF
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
        return AntiphonError(
            "The chat database {path} is damaged.",
            "Put a backup in its place, or move it elsewhere to start with no chats.",
            path=path,
        )
    return AntiphonError(
        "The chat database {path} cannot be used: {reason}.",
        "Check that you may write to it and its folder, and that the disk has room.",
        path=path,
        reason=getattr(error, "strerror", None) or str(error),
    )
