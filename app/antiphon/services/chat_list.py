"""The saved chats as the sidebar lists them: a group is one entry."""

from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from PySide6.QtCore import QObject, Signal

from antiphon.core.chat import ChatGroup, ChatSummary
from antiphon.services.archive import Archive
from antiphon.services.inference import Inference
from antiphon.services.workers import Workers


class Entry(NamedTuple):
    # The chat's ID or the group's: what a tab is opened by.
    key: str
    title: str
    updated_at: float
    pinned: bool
    folder: str
    group: ChatGroup | None
    opening: str = ""


def entries_of(summaries: Iterable[ChatSummary], groups: Sequence[ChatGroup]) -> dict[str, Entry]:
    """A group takes the place of the first of its chats."""
    by_id: dict[str | None, ChatGroup] = {group.id: group for group in groups}
    entries: dict[str, Entry] = {}
    for chat in summaries:
        group = by_id.get(chat.group_id)
        key, title = (group.id, group.title or chat.title) if group else (chat.id, chat.title)
        if key not in entries:
            entries[key] = Entry(
                key, title, chat.updated_at, chat.pinned, chat.folder, group, chat.opening
            )
    return entries


class ChatList(QObject):
    changed = Signal()
    # (key) Its tab must close first, or it would go on writing.
    about_to_delete = Signal(str)

    def __init__(self, archive: Archive, inference: Inference, workers: Workers) -> None:
        super().__init__()
        self.entries: dict[str, Entry] = {}
        self._archive, self._inference, self._workers = archive, inference, workers
        self._summaries: list[ChatSummary] = []
        # The chats of each deletion, the latest last.
        self._undoable: list[list[str]] = []
        self._is_stale = self._is_reading = False
        archive.changed.connect(self.refresh)

    @property
    def folders(self) -> list[str]:
        return sorted({entry.folder for entry in self.entries.values()} - {""}, key=str.casefold)

    def key_of(self, chat_id: str) -> str:
        group_ids = (chat.group_id for chat in self._summaries if chat.id == chat_id)
        return next(group_ids, None) or chat_id

    def refresh(self) -> None:
        self._is_stale = True
        if not self._is_reading:
            self._is_reading = True
            self._workers.spawn(self._read())

    def rename(self, entry: Entry, title: str) -> None:
        if group := entry.group:
            self._archive.save_group(ChatGroup(group.id, group.kind, title, group.created_at))
        else:
            self._archive.update_chat(entry.key, title=title)

    def pin(self, entries: Collection[Entry], pinned: bool) -> None:
        for chat_id in self._chat_ids(entries):
            self._archive.update_chat(chat_id, pinned=pinned)

    def move(self, entries: Collection[Entry], folder: str) -> None:
        for chat_id in self._chat_ids(entries):
            self._archive.update_chat(chat_id, folder=folder)

    def rename_folder(self, old: str, new: str) -> None:
        self._archive.rename_folder(old, new)

    async def delete(self, entries: Collection[Entry]) -> None:
        """Can be undone until `end_undo`."""
        chat_ids = [entry.key for entry in entries if not entry.group]
        for entry in entries:
            if entry.group:
                chat_ids += [
                    record.chat.id for record in await self._archive.group_chats(entry.key)
                ]
        for key in {*(entry.key for entry in entries), *chat_ids}:
            self.about_to_delete.emit(key)
        self._undoable.append(chat_ids)
        self._archive.delete_chats(chat_ids)
        for chat_id in chat_ids:
            self._inference.forget(chat_id)

    def undo(self) -> None:
        if self._undoable:
            self._archive.restore_chats(self._undoable.pop())

    def end_undo(self) -> None:
        if self._undoable:
            self._archive.purge_chats([each for batch in self._undoable for each in batch])
            self._undoable = []

    def _chat_ids(self, entries: Collection[Entry]) -> list[str]:
        keys = {entry.key for entry in entries}
        return [chat.id for chat in self._summaries if chat.id in keys or chat.group_id in keys]

    async def _read(self) -> None:
        try:
            while self._is_stale:
                self._is_stale = False
                self._summaries = await self._archive.summaries()
                groups = await self._archive.groups()
                self.entries = await self._workers.run(entries_of, self._summaries, groups)
                self.changed.emit()
        finally:
            self._is_reading = False
