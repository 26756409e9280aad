"""Keeping the full-text indexes up to date."""

from antiphon.core.progress import Watch
from antiphon.storage.database import Database
from antiphon.storage.search.words import indexed

# A message's row is its chat's number over its own, so a match tells its chat without a look-up.
CHAT_SHIFT = 32
_PAGES_PER_STEP = 50


def put_title(db: Database, chat: int, title: str) -> None:
    _put(db, "title_words", chat, title)


def put_group_title(db: Database, group: int, title: str) -> None:
    _put(db, "group_words", group, title)


def put_message(db: Database, chat: int, message: int, text: str) -> None:
    _put(db, "message_words", (chat << CHAT_SHIFT) + message, text)


def compact(db: Database, watch: Watch) -> None:
    """FTS5 keeps deleted words until it merges all its segments, which this does in short steps."""
    for table in ("title_words", "group_words", "message_words"):
        # A negative count starts the whole merge, and a positive one carries it on.
        pages = -_PAGES_PER_STEP
        while True:
            watch.check()
            before = db.rows_changed
            with db.writing():
                db.run(f"INSERT INTO {table} ({table}, rank) VALUES ('merge', ?)", pages)
            # The command itself counts as one change.
            if db.rows_changed - before < 2:
                break
            pages = _PAGES_PER_STEP
            db.give_way()


def _put(db: Database, table: str, row: int, text: str) -> None:
    db.run(f"INSERT OR REPLACE INTO {table} (rowid, words) VALUES (?, ?)", row, indexed(text))
