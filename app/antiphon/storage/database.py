"""One connection to the chat database, which other threads and processes use as well."""

import sqlite3
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from pathlib import Path
from typing import Any

from antiphon.core.errors import AntiphonError
from antiphon.core.progress import Watch
from antiphon.storage import schema
from antiphon.storage.codec import well_formed
from antiphon.storage.database_errors import damaged, explained

_PATIENCE_S = 15.0
# SQLite's own waiting backs off to 100 ms, and would miss the gaps that long work leaves.
_RETRY_S = 0.002
_TURN_S = 0.04
_STEPS_BETWEEN_LOOKS = 100_000


class Database:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._turn_started = time.monotonic()
        with explained(path):
            # SQLite gives the WAL the permissions of this file. Touching one that exists would
            # close a descriptor of it, and with that drop this process's locks.
            with suppress(FileExistsError):
                path.touch(mode=0o600, exist_ok=False)
            self._connection = sqlite3.connect(path, timeout=0, isolation_level=None)
            try:
                self._prepare()
            except BaseException:
                self.close()
                raise

    def close(self) -> None:
        self._connection.close()

    def reading(self) -> AbstractContextManager[None]:
        """Everything read inside is from one moment."""
        return self._transaction("BEGIN")

    def writing(self) -> AbstractContextManager[None]:
        return self._transaction("BEGIN IMMEDIATE")

    def run(self, statement: str, *values: object) -> sqlite3.Cursor:
        bound = [well_formed(value) if isinstance(value, str) else value for value in values]
        deadline = time.monotonic() + _PATIENCE_S
        while True:
            try:
                return self._connection.execute(statement, bound)
            except sqlite3.OperationalError as error:
                is_busy = error.sqlite_errorname.startswith("SQLITE_BUSY")
                if not is_busy or time.monotonic() > deadline:
                    raise
                time.sleep(_RETRY_S)

    def value(self, statement: str, *values: object) -> Any:
        """The first column of the first row, or None."""
        rows = self.run(statement, *values).fetchall()
        return rows[0][0] if rows else None

    @property
    def rows_changed(self) -> int:
        return self._connection.total_changes

    def give_way(self) -> None:
        """Long work calls this between its transactions, so that other writers get a turn."""
        is_due = time.monotonic() - self._turn_started > _TURN_S
        if is_due and not self._connection.in_transaction:
            time.sleep(4 * _RETRY_S)
            self._turn_started = time.monotonic()

    def empty_wal(self) -> bool:
        """False while another connection is in the middle of a transaction."""
        with explained(self._path):
            return not self.value("PRAGMA wal_checkpoint(TRUNCATE)")

    def check(self, watch: Watch) -> None:
        """Reads every page, and raises AntiphonError if one is damaged."""
        with self.reading(), self._cancellable(watch):
            if self.value("PRAGMA quick_check(1)") != "ok":
                raise damaged(self._path)

    def copy_to(self, empty_file: Path, watch: Watch) -> None:
        """As of one moment, without holding up writers, and without the unused pages."""
        with self._cancellable(watch):
            self.run("VACUUM INTO ?", str(empty_file))

    def replace_with(self, source: sqlite3.Connection) -> None:
        source.backup(self._connection)
        self.empty_wal()

    @contextmanager
    def _transaction(self, begin: str) -> Iterator[None]:
        if self._connection.in_transaction:
            yield
            return
        with explained(self._path), self._connection:
            self.run(begin)
            yield

    def _prepare(self) -> None:
        with self.reading():
            version = self._version()
        for pragma in ("journal_mode=WAL", "synchronous=NORMAL", "secure_delete=ON"):
            self.value(f"PRAGMA {pragma}")
        if version < len(schema.STEPS):
            self._upgrade()
        # Only now, since a step that rebuilds a table would set off its cascades.
        self.run("PRAGMA foreign_keys=ON")

    def _upgrade(self) -> None:
        with self.writing():
            # Asked again: another process may have got here first.
            for step in schema.STEPS[self._version() :]:
                for statement in step:
                    self.run(statement)
            self.run(f"PRAGMA application_id={schema.APPLICATION_ID}")
            self.run(f"PRAGMA user_version={len(schema.STEPS)}")

    def _version(self) -> int:
        # Waits out a busy file. Inside a transaction, later reads cannot find it busy.
        self.value("SELECT count(*) FROM sqlite_master")
        return version_of(self._connection, self._path)

    @contextmanager
    def _cancellable(self, watch: Watch) -> Iterator[None]:
        self._connection.set_progress_handler(watch.cancelled.is_set, _STEPS_BETWEEN_LOOKS)
        try:
            yield
        finally:
            self._connection.set_progress_handler(None, 0)
            watch.check()


def version_of(connection: sqlite3.Connection, path: Path) -> int:
    """0 for a blank database. Raises AntiphonError for one that is not ours to use."""
    tables, application, version = connection.execute(
        """SELECT (SELECT count(*) FROM sqlite_master), application_id, user_version
        FROM pragma_application_id, pragma_user_version"""
    ).fetchall()[0]
    if tables and application != schema.APPLICATION_ID:
        raise AntiphonError(
            "{path} is another program's database.",
            "Move it out of that folder, then start Antiphon again.",
            path=str(path),
        )
    if version > len(schema.STEPS):
        raise AntiphonError(
            "The chats in {path} were saved by a newer version of Antiphon.",
            "Update Antiphon to open them. They have not been changed.",
            path=str(path),
        )
    return int(version)
