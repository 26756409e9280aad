"""The table of messages."""

from collections.abc import Collection, Mapping
from dataclasses import replace

from antiphon.core.chat import Attachment, Message, Reply, Role, StopReason
from antiphon.storage import attachment_rows
from antiphon.storage.codec import decoder, to_json
from antiphon.storage.database import Database
from antiphon.storage.processes import is_running, this_process
from antiphon.storage.search import index
from antiphon.storage.tree import nearest_kept, parents_first

_ROLES = {role.value: role for role in Role}
_read_reply = decoder(Reply)


def save(db: Database, chat: int, message: Message) -> bool:
    """Says whether the message is new."""
    reply = message.reply
    is_streaming = reply is not None and reply.stop_reason is None
    old = db.value("SELECT number FROM messages WHERE chat = ? AND id = ?", chat, message.id)
    written = db.run(
        """INSERT INTO messages VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT (number) DO UPDATE
        SET parent_id = excluded.parent_id, writer = excluded.writer, text = excluded.text,
            reply = excluded.reply""",
        old,
        chat,
        message.id,
        message.parent_id,
        message.role.value,
        message.created_at,
        this_process() if is_streaming else None,
        message.text,
        to_json(reply) if reply else None,
    )
    number = old or written.lastrowid or 0
    if old or message.attachments:
        attachment_rows.save(db, chat, number, message.attachments)
    # Indexing is most of a save's cost, so a reply waits for its end.
    if not is_streaming:
        index.put_message(db, chat, number, message.text)
    return old is None


def load(
    db: Database, chat: int, chat_id: str, attachments: Mapping[int | None, tuple[Attachment, ...]]
) -> tuple[Message, ...]:
    return parents_first(
        Message(
            message_id,
            chat_id,
            parent_id,
            _ROLES[role],
            text,
            created_at,
            attachments.get(number, ()),
            _read_reply(reply) if reply else None,
        )
        for number, message_id, parent_id, role, text, created_at, reply in db.run(
            """SELECT number, id, parent_id, role, text, created_at, reply FROM messages
            WHERE chat = ? ORDER BY created_at, number""",
            chat,
        )
    )


def parents(db: Database, chat: int) -> dict[str, str | None]:
    return dict(db.run("SELECT id, parent_id FROM messages WHERE chat = ?", chat))


def delete(db: Database, chat: int, message_ids: Collection[str]) -> None:
    links = parents(db, chat)
    kept = links.keys() - message_ids
    nearest = nearest_kept(links, kept)
    one = "WHERE chat = ? AND id = ?"
    for message_id, parent_id in links.items():
        if message_id not in kept:
            db.run(f"DELETE FROM messages {one}", chat, message_id)
        elif (new_parent := nearest.get(parent_id)) != parent_id:
            db.run(f"UPDATE messages SET parent_id = ? {one}", new_parent, chat, message_id)
    leaf_id = nearest.get(db.value("SELECT leaf_id FROM chats WHERE number = ?", chat))
    # With the whole branch gone, another version of the first message takes its place.
    newest = db.value("SELECT id FROM messages WHERE chat = ? ORDER BY created_at DESC", chat)
    db.run("UPDATE chats SET leaf_id = ? WHERE number = ?", leaf_id or newest, chat)


def interrupt_abandoned(db: Database) -> None:
    """Ends the replies whose writers have died."""
    with db.reading():
        writers = db.run("SELECT DISTINCT writer FROM messages WHERE writer IS NOT NULL").fetchall()
    for (writer,) in writers:
        if is_running(writer):
            continue
        with db.writing():
            query = "SELECT number, chat, text, reply FROM messages WHERE writer = ?"
            for number, chat, text, reply in db.run(query, writer).fetchall():
                ended = to_json(replace(_read_reply(reply), stop_reason=StopReason.INTERRUPTED))
                db.run(
                    "UPDATE messages SET writer = NULL, reply = ? WHERE number = ?", ended, number
                )
                index.put_message(db, chat, number, text)
