"""Making what was deleted vanish from the files as well."""

import time
from collections.abc import Collection

from antiphon.core.progress import Watch
from antiphon.storage.chat_rows import HAS_CONTENT
from antiphon.storage.database import Database
from antiphon.storage.processes import is_running
from antiphon.storage.search import index

_OWED = "erasure_owed"
_WAL_TRIES = 100


def note_deletion(db: Database) -> None:
    """Remembered in the database, so that the next start finishes what a quit cuts short."""
    db.run("INSERT OR REPLACE INTO state VALUES (?, randomblob(8))", _OWED)


def erase(db: Database, chat_ids: Collection[str], watch: Watch) -> None:
    """Purges these chats if they are still deleted, and any whose deleter has ended and so cannot
    restore them. Then clears every trace of deleted text.
    """
    with db.reading():
        deleted = db.run("SELECT id, deleted_by FROM chats WHERE deleted_by NOT NULL").fetchall()
    wanted = set(chat_ids)
    for chat_id, process in deleted:
        watch.check()
        if chat_id in wanted or not is_running(process):
            with db.writing():
                # A blank tab is purged whenever one closes, and is not worth a rewrite.
                if db.value(f"SELECT 1 FROM chats WHERE id = ? AND {HAS_CONTENT}", chat_id):
                    note_deletion(db)
                db.run("DELETE FROM chats WHERE id = ? AND deleted_by = ?", chat_id, process)
            db.give_way()
    _clear_traces(db, watch)


def _clear_traces(db: Database, watch: Watch) -> None:
    with db.reading():
        owed = db.value("SELECT value FROM state WHERE name = ?", _OWED)
    if owed is None:
        return
    index.compact(db, watch)
    for _ in range(_WAL_TRIES):
        if db.empty_wal():
            with db.writing():
                db.run("DELETE FROM state WHERE name = ? AND value = ?", _OWED, owed)
            return
        watch.check()
        time.sleep(0.02)
