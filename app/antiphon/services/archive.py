"""The GUI thread's face of what is saved. `ChatStore` says what each call does."""

import asyncio
import logging
from collections.abc import Callable, Collection, Sequence
from pathlib import Path
from typing import TypeVar, Unpack

from PySide6.QtCore import QObject, Signal

from antiphon.core.chat import Chat, ChatGroup, ChatRecord, ChatSummary, Message, Preset, SearchHit
from antiphon.core.errors import AntiphonError
from antiphon.core.folders import Folders
from antiphon.core.progress import Progress, Watch
from antiphon.core.settings import Settings
from antiphon.services.database_thread import DatabaseThread, Pending
from antiphon.services.erasures import Erasures
from antiphon.services.workers import Workers
from antiphon.storage.backlog import Subject
from antiphon.storage.chat_rows import ChatChanges
from antiphon.storage.erasure import erase
from antiphon.storage.imports.report import ImportReport
from antiphon.storage.settings_file import save_settings
from antiphon.storage.store import ChatStore

T = TypeVar("T")
OnProgress = Callable[[Progress], None]

log = logging.getLogger(__name__)

# A burst of writes, such as a hundred questions, refreshes the sidebar once.
_GATHER_CHANGES_S = 0.02


class Archive(QObject):
    """Calls are queued at once and run in order on one thread, so a read sees earlier writes.

    A write need not be awaited. Awaited, it raises AntiphonError; otherwise `failed` tells.
    Either way, one that the disk refused is kept and done once it can be.
    """

    changed = Signal()  # `summaries` or `groups` would now answer differently.
    renamed = Signal(str, str)  # A chat's or a group's ID, and its title.
    presets_changed = Signal()
    failed = Signal(object)  # Problem
    caught_up = Signal()  # The writes that the disk refused have all been done.

    def __init__(self, folders: Folders, workers: Workers) -> None:
        super().__init__()
        self._folders = folders
        self._workers = workers
        self._thread = DatabaseThread(folders, self._report, self.caught_up.emit)
        self._call = self._thread.call
        self.catch_up = self._thread.catch_up
        self._change_notice: asyncio.TimerHandle | None = None
        self._erasures = Erasures(self._erase, workers, self._report)

    @property
    def is_behind(self) -> bool:
        return self._thread.is_behind

    async def open(self) -> None:
        """Raises AntiphonError if the database is damaged, read-only or from a newer version."""
        await self._call(lambda _store: None)
        self.purge_chats(())

    async def close(self) -> None:
        """Finishes the queued writes. Comes before `Workers.close`."""
        await self._finish_erasing()
        await self._thread.close()
        if self._change_notice:
            self._change_notice.cancel()

    async def replace(self, swap: Callable[[], T]) -> T:
        """Runs `swap`, which puts another database in this one's place."""
        await self._finish_erasing()
        result = await self._thread.while_shut(swap)
        self._announce()
        self.presets_changed.emit()
        return result

    def summaries(self) -> Pending[list[ChatSummary]]:
        return self._call(ChatStore.summaries)

    def load(self, chat_id: str) -> Pending[ChatRecord | None]:
        def load(store: ChatStore) -> ChatRecord | None:
            self._thread.backlog.flush_for(chat_id)
            return store.load(chat_id)

        return self._call(load)

    def search(self, text: str) -> Pending[list[SearchHit]]:
        return self._call(lambda store: store.search(text))

    def save_chat(self, chat: Chat, messages: Sequence[Message] = ()) -> Pending[None]:
        messages = tuple(messages)
        return self._change(chat.id, object(), lambda store: store.save_chat(chat, messages))

    def update_chat(self, chat_id: str, **changes: Unpack[ChatChanges]) -> Pending[None]:
        if "title" in changes:
            self.renamed.emit(chat_id, changes["title"])
        part = frozenset(changes)
        return self._change(chat_id, part, lambda store: store.update_chat(chat_id, **changes))

    def save_message(self, message: Message) -> Pending[None]:
        return self._change(message.chat_id, message.id, lambda store: store.save_message(message))

    def delete_messages(self, chat_id: str, message_ids: Collection[str]) -> Pending[None]:
        ids = tuple(message_ids)
        return self._change(chat_id, object(), lambda store: store.delete_messages(chat_id, ids))

    def rename_folder(self, old: str, new: str) -> Pending[None]:
        return self._write(lambda store: store.rename_folder(old, new), self._announce)

    def delete_chats(self, chat_ids: Collection[str]) -> Pending[None]:
        ids = tuple(chat_ids)
        self._erasures.undoable.update(ids)
        return self._write(lambda store: store.delete_chats(ids), self._announce)

    def restore_chats(self, chat_ids: Collection[str]) -> Pending[None]:
        ids = tuple(chat_ids)
        self._erasures.undoable.difference_update(ids)
        return self._write(lambda store: store.restore_chats(ids), self._announce)

    def purge_chats(self, chat_ids: Collection[str]) -> asyncio.Task[None]:
        """For when the offer to undo ends. It runs in the background, and tells only `failed`."""
        return self._erasures.start(chat_ids)

    def groups(self) -> Pending[list[ChatGroup]]:
        return self._call(ChatStore.groups)

    def group(self, group_id: str) -> Pending[ChatGroup | None]:
        return self._call(lambda store: store.group(group_id))

    def group_chats(self, group_id: str) -> Pending[list[ChatRecord]]:
        def load(store: ChatStore) -> list[ChatRecord]:
            for record in store.group_chats(group_id) if self._thread.backlog else ():
                self._thread.backlog.flush_for(record.chat.id)
            return store.group_chats(group_id)

        return self._call(load)

    def save_group(self, group: ChatGroup) -> Pending[None]:
        self.renamed.emit(group.id, group.title)
        return self._write(lambda store: store.save_group(group), self._announce)

    def presets(self) -> Pending[list[Preset]]:
        return self._call(ChatStore.presets)

    def save_preset(self, preset: Preset) -> Pending[None]:
        return self._write(lambda store: store.save_preset(preset), self.presets_changed.emit)

    def delete_preset(self, name: str) -> Pending[None]:
        return self._write(lambda store: store.delete_preset(name), self.presets_changed.emit)

    def window_state(self) -> Pending[bytes | None]:
        return self._call(ChatStore.window_state)

    def save_window_state(self, state: bytes) -> Pending[None]:
        subject = Subject(None, "window")
        return self._thread.write(subject, lambda store: store.save_window_state(state))

    def save_settings(self, settings: Settings) -> Pending[None]:
        subject = Subject(None, "settings")
        return self._thread.write_file(subject, lambda: save_settings(self._folders, settings))

    async def import_chats(self, source: Path, on_progress: OnProgress) -> ImportReport:
        """A file or a folder. Cancelling the caller cancels it, and keeps what has come in."""
        from antiphon.storage.imports.importer import import_chats

        try:
            return await self._aside(
                lambda store, watch: import_chats(store, source, watch), on_progress
            )
        finally:
            self._announce()
            self.presets_changed.emit()

    async def export_everything(self, target: Path, on_progress: OnProgress) -> int:
        """Gives the number of chats."""
        from antiphon.storage.exports.everything import export_everything

        return await self._aside(
            lambda store, watch: export_everything(store, target, watch), on_progress
        )

    async def export_chat(self, chat_id: str, target: Path) -> None:
        """The suffix picks the format: .md, .html or .json."""
        from antiphon.markup.html import to_html
        from antiphon.storage.exports.chat import export_chat

        await self._aside(lambda store, _watch: export_chat(store, chat_id, target, to_html))

    async def export_answers(self, group_id: str, target: Path) -> None:
        """The suffix picks the format: .md or .csv."""
        from antiphon.storage.exports.answers import export_answers

        await self._aside(lambda store, _watch: export_answers(store, group_id, target))

    def _write(self, work: Callable[[ChatStore], None], then: Callable[[], None]) -> Pending[None]:
        return self._thread.write(Subject(None, object()), work, then)

    def _change(
        self, chat_id: str, part: object, write: Callable[[ChatStore], None]
    ) -> Pending[None]:
        """Tells the sidebar only if its row differs, which it seldom does for a draft or reply."""
        loop = asyncio.get_event_loop()

        def compare(store: ChatStore) -> None:
            before = store.summaries(chat_id)
            write(store)
            if store.summaries(chat_id) != before:
                loop.call_soon_threadsafe(self._announce)

        return self._thread.write(Subject(chat_id, part), compare)

    async def _aside(
        self, work: Callable[[ChatStore, Watch], T], on_progress: OnProgress = lambda _: None
    ) -> T:
        """Long work has a connection of its own, so that replies go on being saved."""

        def run(watch: Watch) -> T:
            with ChatStore(self._folders) as store:
                return work(store, watch)

        await self.catch_up()  # Writes queued so far are part of what it sees.
        return await self._workers.run_watched(run, on_progress)

    async def _finish_erasing(self) -> None:
        await self.catch_up()
        if self._thread.is_open:
            await self._erasures.close()

    async def _erase(self, chat_ids: Collection[str]) -> None:
        await self._aside(lambda store, watch: erase(store.db, chat_ids, watch))

    def _announce(self) -> None:
        if self._change_notice is None:
            loop = asyncio.get_event_loop()
            self._change_notice = loop.call_later(_GATHER_CHANGES_S, self._emit_changed)

    def _emit_changed(self) -> None:
        self._change_notice = None
        self.changed.emit()

    def _report(self, error: BaseException) -> None:
        if isinstance(error, AntiphonError):
            self.failed.emit(error.problem)
        else:
            log.error("A database call failed", exc_info=error)
