"""Answering a search."""

from collections.abc import Iterator
from contextlib import closing
from itertools import groupby, islice

from antiphon.core.chat import SearchHit
from antiphon.storage.database import Database
from antiphon.storage.search.index import CHAT_SHIFT
from antiphon.storage.search.snippets import snippet
from antiphon.storage.search.words import Query, parse_query

# So that one long chat cannot crowd the others out.
_HITS_PER_CHAT = 5
# A group is found as its first chat.
_TITLES = """SELECT id, title FROM (
    SELECT chats.id, groups.title, min(chats.number) AS place
    FROM group_words CROSS JOIN groups ON groups.number = group_words.rowid
        JOIN chats ON group_id = groups.id
    WHERE words MATCH ?1 AND deleted_by IS NULL GROUP BY groups.id
    UNION
    SELECT id, title, number FROM title_words CROSS JOIN chats ON number = title_words.rowid
    WHERE words MATCH ?1 AND deleted_by IS NULL
) ORDER BY place DESC LIMIT ?2"""


def search(db: Database, text: str, limit: int | None) -> list[SearchHit]:
    """Titles, then messages, each from the chat that was added last.

    Ranking would have to read every match. This order lets a common word stop at the limit.
    """
    if (query := parse_query(text)) is None:
        return []
    with db.reading():
        titles = _title_hits(db, query, limit and limit // 2)
        rest = limit and limit - len(titles)
        return titles + _message_hits(db, query, rest)


def _title_hits(db: Database, query: Query, limit: int | None) -> list[SearchHit]:
    return [
        SearchHit(chat_id, title, None, *snippet(title, query.pattern))
        for chat_id, title in db.run(
            _TITLES,
            query.match,
            -1 if limit is None else limit,
        )
    ]


def _message_hits(db: Database, query: Query, limit: int | None) -> list[SearchHit]:
    statement = "SELECT rowid FROM message_words WHERE words MATCH ? ORDER BY rowid DESC"
    with closing(db.run(statement, query.match)) as rows:
        return list(islice(_described(db, query, rows), limit))


def _described(db: Database, query: Query, rows: Iterator[tuple[int]]) -> Iterator[SearchHit]:
    for chat, matches in groupby(rows, lambda row: row[0] >> CHAT_SHIFT):
        for (row,) in islice(matches, _HITS_PER_CHAT):
            for chat_id, title, message_id, text in db.run(
                """SELECT chats.id, title, messages.id, text
                FROM messages JOIN chats ON chats.number = chat
                WHERE messages.number = ? AND deleted_by IS NULL""",
                row - (chat << CHAT_SHIFT),
            ).fetchall():
                yield SearchHit(chat_id, title, message_id, *snippet(text, query.pattern))
