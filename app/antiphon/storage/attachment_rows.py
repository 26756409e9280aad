"""Attachments in the database, where each text is kept once however many chats hold it."""

import hashlib
from collections.abc import Sequence

from antiphon.core.chat import Attachment
from antiphon.storage.database import Database


def digest_of(text: str) -> str:
    return hashlib.sha256(text.encode(errors="surrogatepass")).hexdigest()


def save(db: Database, chat: int, message: int | None, attachments: Sequence[Attachment]) -> None:
    """With no message, they are the draft's."""
    owned = "FROM attachments WHERE chat = ? AND message IS ?"
    wanted = [(attachment.name, digest_of(attachment.text)) for attachment in attachments]
    if db.run(f"SELECT name, digest {owned} ORDER BY rowid", chat, message).fetchall() == wanted:
        return
    db.run(f"DELETE {owned}", chat, message)
    for attachment, (name, digest) in zip(attachments, wanted, strict=True):
        if not db.value("SELECT 1 FROM documents WHERE digest = ?", digest):
            db.run("INSERT INTO documents VALUES (?, ?)", digest, attachment.text)
        db.run("INSERT INTO attachments VALUES (?, ?, ?, ?)", chat, message, name, digest)


def load(
    db: Database, chat: int, texts: dict[str, str]
) -> dict[int | None, tuple[Attachment, ...]]:
    """By message. `texts` gathers what is read, so that chats loaded together share a copy."""
    found: dict[int | None, tuple[Attachment, ...]] = {}
    query = "SELECT message, name, digest FROM attachments WHERE chat = ? ORDER BY rowid"
    for message, name, digest in db.run(query, chat):
        if digest not in texts:
            texts[digest] = db.value("SELECT text FROM documents WHERE digest = ?", digest)
        found[message] = (*found.get(message, ()), Attachment(name, texts[digest]))
    return found
