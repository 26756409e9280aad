"""The chats that are open."""

import os
import time
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import QObject

from antiphon.core.chat import Chat, ChatRecord, ChatSettings, Message, StopReason, new_id
from antiphon.core.errors import Fix, Problem
from antiphon.services.archive import Archive
from antiphon.services.chats.chat_models import ChatModels
from antiphon.services.chats.colors import free_color
from antiphon.services.chats.draft import Draft
from antiphon.services.chats.gauge import Gauge
from antiphon.services.chats.open_chat import OpenChat
from antiphon.services.chats.presets import Presets
from antiphon.services.chats.replies import Replies
from antiphon.services.chats.warming import Warming
from antiphon.services.inference import Inference
from antiphon.services.loaded_models import LoadedModels
from antiphon.services.preferences import Preferences
from antiphon.services.workers import Workers


class OpenChats(QObject):
    """Whoever is given a chat by `new`, `fork`, `hold` or `open` closes it when done.

    One chat may be held twice: by its group and by a tab of its own.
    """

    def __init__(
        self,
        archive: Archive,
        inference: Inference,
        models: LoadedModels,
        preferences: Preferences,
        workers: Workers,
    ) -> None:
        super().__init__()
        self.archive = archive
        self.workers = workers
        self.models = ChatModels(models, preferences)
        self.replies = Replies(archive, inference, self.models, workers)
        self.presets = Presets(archive, workers)
        self.warming = Warming(inference, self.models)
        self._inference = inference
        self._chats: dict[str, OpenChat] = {}
        self._holders: Counter[str] = Counter()
        archive.renamed.connect(self._follow_rename)

    def get(self, chat_id: str) -> OpenChat | None:
        return self._chats.get(chat_id)

    def named_models(self) -> set[Path]:
        """The models that open chats have chosen for themselves."""
        return {path for chat in self._chats.values() if (path := chat.settings.model_path)}

    def new(
        self,
        settings: ChatSettings | None = None,
        group_id: str | None = None,
        title: str = "",
        history: Sequence[Message] = (),
    ) -> OpenChat:
        now, chat_id = time.time(), new_id()
        messages = _copies(history, chat_id)
        leaf_id = messages[-1].id if messages else None
        chat = Chat(
            chat_id, now, now, title, settings or ChatSettings(), leaf_id, group_id=group_id
        )
        self.archive.save_chat(chat, messages)
        return self.hold(ChatRecord(chat, messages))

    def fork(self, chat: OpenChat, message_id: str | None, title: str) -> OpenChat:
        return self.new(chat.settings, title=title, history=chat.tree.path_to(message_id))

    async def open(self, chat_id: str) -> OpenChat | None:
        if chat := self._chats.get(chat_id):
            return self.share(chat)
        record = await self.archive.load(chat_id)
        return self.hold(record) if record else None

    def hold(self, record: ChatRecord) -> OpenChat:
        if record.chat.id not in self._chats:
            color_index = free_color(self._chats.values(), record.chat.group_id)
            self._chats[record.chat.id] = OpenChat(record, color_index, self.archive)
            if record.chat.keep_warm:
                self._inference.keep_warm(record.chat.id, True)
        return self.share(self._chats[record.chat.id])

    def share(self, chat: OpenChat) -> OpenChat:
        self._holders[chat.id] += 1
        return chat

    def close(self, chat: OpenChat, keep_if_blank: bool = False) -> None:
        self._holders[chat.id] -= 1
        if self._holders[chat.id]:
            return
        del self._holders[chat.id], self._chats[chat.id]
        if self.warming.chat is chat:
            self.warming.follow(None)
        self._put_away(chat)
        if chat.is_blank and not keep_if_blank:
            self.archive.delete_chats([chat.id])
            self.archive.purge_chats([chat.id])
            self._inference.forget(chat.id)
        else:
            self._inference.release(chat.id)

    def set_keep_warm(self, chat: OpenChat, keep: bool) -> None:
        chat.set_keep_warm(keep)
        self._inference.keep_warm(chat.id, keep)

    async def notice_lost_model(self, chat: OpenChat) -> None:
        """Says so before anything is typed for it."""
        if (path := chat.settings.model_path) and not await self.workers.run(os.path.exists, path):
            chat.refused.emit(
                Problem(
                    "This chat's model, {name}, is no longer where it was.",
                    "Choose another to go on.",
                    Fix.CHOOSE_MODEL,
                    {"name": path.name},
                )
            )

    def gauge(self, chat: OpenChat, draft: Draft) -> Gauge:
        return Gauge(chat, draft, self._inference, self.models, self.workers)

    def stop_all(self) -> None:
        self.warming.follow(None)
        for chat in list(self._chats.values()):
            self.replies.stop(chat)

    async def flush(self) -> None:
        """The archive finishes its queued writes as it closes."""
        for chat in list(self._chats.values()):
            self._put_away(chat)

    def _put_away(self, chat: OpenChat) -> None:
        self.replies.abandon(chat)
        chat.save()

    def _follow_rename(self, chat_id: str, title: str) -> None:
        if chat := self._chats.get(chat_id):
            chat.set_title(title)


def _copies(branch: Sequence[Message], chat_id: str) -> tuple[Message, ...]:
    copies: list[Message] = []
    for message in branch:
        reply = message.reply
        if reply and reply.stop_reason is None:
            reply = replace(reply, stop_reason=StopReason.CANCELLED)
        parent_id = copies[-1].id if copies else None
        copies.append(
            replace(message, id=new_id(), chat_id=chat_id, parent_id=parent_id, reply=reply)
        )
    return tuple(copies)
