"""Attachments in the database, where each one is kept once however many chats hold it."""

import hashlib
from collections.abc import Sequence

from antiphon.core.chat import Attachment
from antiphon.core.picture import Picture
from antiphon.storage.database import Database

# The text and the picture of each digest.
Contents = dict[str, tuple[str, Picture | None]]


def digest_of(attachment: Attachment) -> str:
    if attachment.picture:
        return attachment.picture.digest
    return hashlib.sha256(attachment.text.encode(errors="surrogatepass")).hexdigest()


def save(db: Database, chat: int, message: int | None, attachments: Sequence[Attachment]) -> None:
    """With no message, they are the draft's."""
    owned = "FROM attachments WHERE chat = ? AND message IS ?"
    wanted = [(attachment.name, digest_of(attachment)) for attachment in attachments]
    if db.run(f"SELECT name, digest {owned} ORDER BY rowid", chat, message).fetchall() == wanted:
        return
    db.run(f"DELETE {owned}", chat, message)
    for attachment, (name, digest) in zip(attachments, wanted, strict=True):
        if not db.value("SELECT 1 FROM documents WHERE digest = ?", digest):
            picture = attachment.picture
            blobs = (picture.data, picture.thumbnail) if picture else (None, None)
            db.run("INSERT INTO documents VALUES (?, ?, ?, ?)", digest, attachment.text, *blobs)
        db.run("INSERT INTO attachments VALUES (?, ?, ?, ?)", chat, message, name, digest)


def load(db: Database, chat: int, contents: Contents) -> dict[int | None, tuple[Attachment, ...]]:
    """By message. `contents` gathers what is read, so that chats loaded together share a copy."""
    found: dict[int | None, tuple[Attachment, ...]] = {}
    query = "SELECT message, name, digest FROM attachments WHERE chat = ? ORDER BY rowid"
    for message, name, digest in db.run(query, chat):
        if digest not in contents:
            ((text, data, thumbnail),) = db.run(
                "SELECT text, picture, thumbnail FROM documents WHERE digest = ?", digest
            )
            contents[digest] = text, Picture(data, thumbnail) if data else None
        found[message] = (*found.get(message, ()), Attachment(name, *contents[digest]))
    return found
