"""The table of chats."""

from collections.abc import Mapping
from dataclasses import fields
from typing import Any, TypedDict

from antiphon.core.chat import Attachment, Chat, ChatRecord, ChatSettings, ChatSummary
from antiphon.core.errors import AntiphonError
from antiphon.storage import attachment_rows, message_rows
from antiphon.storage.codec import decoder, to_json
from antiphon.storage.database import Database
from antiphon.storage.search import index

_COLUMNS = tuple(field.name for field in fields(Chat) if field.name != "draft_attachments")
HAS_CONTENT = """(chats.title != '' OR leaf_id IS NOT NULL OR draft != ''
    OR EXISTS (SELECT 1 FROM attachments WHERE chat = chats.number))"""
_OPENING = """CASE WHEN chats.title != '' THEN '' ELSE coalesce(
    nullif(substr(trim(draft, char(9, 10, 13, 32)), 1, 40), ''),
    (SELECT name FROM attachments WHERE chat = chats.number AND message IS NULL ORDER BY rowid),
    '') END"""
LISTED = f"""SELECT id, title, updated_at, pinned, folder, group_id, {_OPENING} FROM chats
    WHERE deleted_by IS NULL AND {HAS_CONTENT}"""
read_settings = decoder(ChatSettings)


class ChatChanges(TypedDict, total=False):
    updated_at: float
    title: str
    settings: ChatSettings
    leaf_id: str | None
    draft: str
    draft_attachments: tuple[Attachment, ...]
    pinned: bool
    keep_warm: bool
    folder: str
    group_id: str | None


def find(db: Database, chat_id: str) -> int | None:
    """The chat's number, which the other tables know it by. Deleted chats count until purged."""
    number: int | None = db.value("SELECT number FROM chats WHERE id = ?", chat_id)
    return number


def require(db: Database, chat_id: str) -> int:
    if (number := find(db, chat_id)) is None:
        raise gone()
    return number


def gone() -> AntiphonError:
    return AntiphonError(
        "That chat is not among the saved chats.", "It may have been deleted in another window."
    )


def save(db: Database, chat: Chat, *, searched_last: bool = False) -> int:
    values = _encoded({name: getattr(chat, name) for name in _COLUMNS})
    if searched_last:
        # Search goes down from the highest number, and an old chat should not come first.
        values["number"] = (db.value("SELECT min(number) FROM chats") or 0) - 1
    db.run(
        f"""INSERT INTO chats ({", ".join(values)}) VALUES ({", ".join("?" * len(values))})
        ON CONFLICT (id) DO UPDATE SET {", ".join(f"{name} = excluded.{name}" for name in values)}
        """,
        *values.values(),
    )
    number = require(db, chat.id)
    update(db, number, {"title": chat.title, "draft_attachments": chat.draft_attachments})
    return number


def update(db: Database, number: int, changes: ChatChanges) -> None:
    if unknown := changes.keys() - ChatChanges.__optional_keys__:
        raise TypeError(f"a chat cannot change {sorted(unknown)}")
    if values := _encoded(changes):
        assignments = ", ".join(f"{name} = ?" for name in values)
        db.run(f"UPDATE chats SET {assignments} WHERE number = ?", *values.values(), number)
    if "title" in changes:
        index.put_title(db, number, changes["title"])
    if "draft_attachments" in changes:
        attachment_rows.save(db, number, None, changes["draft_attachments"])


def load(db: Database, condition: str, value: str) -> list[ChatRecord]:
    records = []
    contents: attachment_rows.Contents = {}
    for number, *row in db.run(
        f"""SELECT number, {", ".join(_COLUMNS)} FROM chats
        WHERE {condition} AND deleted_by IS NULL ORDER BY number""",
        value,
    ):
        attachments = attachment_rows.load(db, number, contents)
        values = dict(zip(_COLUMNS, row, strict=True))
        values["settings"] = read_settings(values["settings"])
        values.update(pinned=bool(values["pinned"]), keep_warm=bool(values["keep_warm"]))
        chat = Chat(**values, draft_attachments=attachments.get(None, ()))
        records.append(ChatRecord(chat, message_rows.load(db, number, chat.id, attachments)))
    return records


def summaries(db: Database, chat_id: str | None = None) -> list[ChatSummary]:
    if chat_id is None:
        rows = db.run(f"{LISTED} ORDER BY pinned DESC, updated_at DESC")
    else:
        rows = db.run(f"{LISTED} AND id = ?", chat_id)
    return [
        ChatSummary(id_, title, updated_at, bool(pinned), folder, group_id, opening)
        for id_, title, updated_at, pinned, folder, group_id, opening in rows
    ]


def _encoded(values: Mapping[str, Any]) -> dict[str, object]:
    return {
        name: to_json(value) if name == "settings" else value
        for name, value in values.items()
        if name in _COLUMNS
    }
