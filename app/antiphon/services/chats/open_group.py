"""Chats that are started together and reopen as one."""

from collections.abc import Sequence
from dataclasses import replace

from PySide6.QtCore import QObject, Signal

from antiphon.core.chat import ChatGroup
from antiphon.core.titles import shortened
from antiphon.services.chats.open_chat import OpenChat
from antiphon.services.chats.open_chats import OpenChats


class OpenGroup(QObject):
    """The first member holds the draft of the group's one composer."""

    # The title, or a member's `changed`.
    changed = Signal()
    # A member's messages or activity.
    progressed = Signal()

    def __init__(self, saved: ChatGroup, members: Sequence[OpenChat], chats: OpenChats) -> None:
        super().__init__()
        self.saved = saved
        self.members: list[OpenChat] = []
        self._chats = chats
        self._join(members)
        chats.archive.renamed.connect(self._follow_rename)

    @property
    def busy(self) -> bool:
        return any(chat.busy for chat in self.members)

    def stop(self) -> None:
        for chat in self.members:
            self._chats.replies.stop(chat)

    def close(self) -> None:
        self.stop()
        is_blank = all(chat.is_blank for chat in self.members)
        for chat in self.members:
            self._chats.close(chat, keep_if_blank=not is_blank)

    def _name_after(self, text: str) -> None:
        if text and not self.saved.title:
            self._chats.archive.save_group(replace(self.saved, title=shortened(text)))

    def _join(self, chats: Sequence[OpenChat]) -> None:
        for chat in chats:
            chat.changed.connect(self.changed)
            chat.activity_changed.connect(self.progressed)
            chat.branch_changed.connect(self.progressed)
        self.members += chats
        self.changed.emit()

    def _follow_rename(self, group_id: str, title: str) -> None:
        if group_id == self.saved.id:
            self.saved = replace(self.saved, title=title)
            self.changed.emit()
