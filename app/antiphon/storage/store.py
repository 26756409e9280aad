"""Everything that is saved about chats, behind one blocking face."""

import time
from collections.abc import Collection, Sequence
from typing import Self, Unpack

from antiphon.core.chat import (
    Chat,
    ChatGroup,
    ChatRecord,
    ChatSummary,
    GroupKind,
    Message,
    Preset,
    SearchHit,
)
from antiphon.core.folders import Folders
from antiphon.storage import chat_rows, erasure, message_rows
from antiphon.storage.chat_rows import ChatChanges
from antiphon.storage.codec import to_json
from antiphon.storage.database import Database
from antiphon.storage.processes import this_process
from antiphon.storage.search import index
from antiphon.storage.search.hits import search


class ChatStore:
    """For the thread that made it. Any number may be open on one folder. Raises AntiphonError."""

    def __init__(self, folders: Folders) -> None:
        self.db = Database(folders.database)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_error: object) -> None:
        self.close()

    def close(self) -> None:
        self.db.close()

    def summaries(self, chat_id: str | None = None) -> list[ChatSummary]:
        """Pinned first, then newest. Leaves out chats with no title, message or draft."""
        with self.db.reading():
            return chat_rows.summaries(self.db, chat_id)

    def chat_ids(self) -> list[str]:
        """Of all that are not deleted, in the order that they were first saved."""
        with self.db.reading():
            rows = self.db.run("SELECT id FROM chats WHERE deleted_by IS NULL ORDER BY number")
            return [chat_id for (chat_id,) in rows]

    def load(self, chat_id: str) -> ChatRecord | None:
        """None if it is unknown or deleted."""
        return next(iter(self._load("id = ?", chat_id)), None)

    def require(self, chat_id: str) -> ChatRecord:
        if (record := self.load(chat_id)) is None:
            raise chat_rows.gone()
        return record

    def search(self, text: str, limit: int | None = 100) -> list[SearchHit]:
        message_rows.interrupt_abandoned(self.db)
        return search(self.db, text, limit)

    def save_chat(self, chat: Chat, messages: Sequence[Message] = ()) -> None:
        """Creates or replaces the chat and these messages. Its other messages stay."""
        with self.db.writing():
            number = chat_rows.save(self.db, chat)
            for message in messages:
                message_rows.save(self.db, number, message)

    def update_chat(self, chat_id: str, **changes: Unpack[ChatChanges]) -> None:
        with self.db.writing():
            chat_rows.update(self.db, chat_rows.require(self.db, chat_id), changes)

    def save_message(self, message: Message) -> None:
        """A new one becomes the chat's leaf. A reply with no stop reason is this process's."""
        with self.db.writing():
            if message_rows.save(self.db, chat_rows.require(self.db, message.chat_id), message):
                self.update_chat(message.chat_id, leaf_id=message.id, updated_at=time.time())

    def delete_messages(self, chat_id: str, message_ids: Collection[str]) -> None:
        """Children that stay, and the leaf, move to the nearest ancestor that stays."""
        with self.db.writing():
            message_rows.delete(self.db, chat_rows.require(self.db, chat_id), message_ids)
            erasure.note_deletion(self.db)

    def rename_folder(self, old: str, new: str) -> None:
        """An empty new name dissolves it."""
        self._write("UPDATE chats SET folder = ? WHERE folder = ?", new, old)

    def delete_chats(self, chat_ids: Collection[str]) -> None:
        """Hides them. They can be restored until `erase` purges them."""
        self._mark_deleted(chat_ids, this_process())

    def restore_chats(self, chat_ids: Collection[str]) -> None:
        self._mark_deleted(chat_ids, None)

    def groups(self) -> list[ChatGroup]:
        """Those that have a chat in `summaries`, newest first."""
        return self._groups(f"EXISTS ({chat_rows.LISTED} AND group_id = groups.id)")

    def group(self, group_id: str | None) -> ChatGroup | None:
        return next(iter(self._groups("id = ?", group_id)), None)

    def group_chats(self, group_id: str) -> list[ChatRecord]:
        """In the order that they were first saved."""
        return self._load("group_id = ?", group_id)

    def save_group(self, group: ChatGroup) -> None:
        values = group.id, group.kind.value, group.title, group.created_at
        with self.db.writing():
            number = self.db.value(
                """INSERT INTO groups VALUES (NULL, ?, ?, ?, ?)
                ON CONFLICT (id) DO UPDATE SET title = excluded.title RETURNING number""",
                *values,
            )
            index.put_group_title(self.db, number, group.title)

    def presets(self) -> list[Preset]:
        with self.db.reading():
            rows = self.db.run("SELECT name, settings FROM presets ORDER BY name COLLATE NOCASE")
            return [Preset(name, chat_rows.read_settings(settings)) for name, settings in rows]

    def save_preset(self, preset: Preset) -> None:
        values = preset.name, to_json(preset.settings)
        self._write("INSERT OR REPLACE INTO presets VALUES (?, ?)", *values)

    def delete_preset(self, name: str) -> None:
        self._write("DELETE FROM presets WHERE name = ?", name)

    def window_state(self) -> bytes | None:
        with self.db.reading():
            state: bytes | None = self.db.value("SELECT value FROM state WHERE name = 'window'")
        return state

    def save_window_state(self, state: bytes) -> None:
        self._write("INSERT OR REPLACE INTO state VALUES ('window', ?)", state)

    def _load(self, condition: str, value: str) -> list[ChatRecord]:
        message_rows.interrupt_abandoned(self.db)
        with self.db.reading():
            return chat_rows.load(self.db, condition, value)

    def _groups(self, condition: str, *values: object) -> list[ChatGroup]:
        query = f"SELECT id, kind, title, created_at FROM groups WHERE {condition} ORDER BY 4 DESC"
        with self.db.reading():
            rows = self.db.run(query, *values)
            return [ChatGroup(id_, GroupKind(kind), *rest) for id_, kind, *rest in rows]

    def _mark_deleted(self, chat_ids: Collection[str], process: str | None) -> None:
        with self.db.writing():
            for chat_id in chat_ids:
                self.db.run("UPDATE chats SET deleted_by = ? WHERE id = ?", process, chat_id)

    def _write(self, statement: str, *values: object) -> None:
        with self.db.writing():
            self.db.run(statement, *values)
