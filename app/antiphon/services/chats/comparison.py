"""Chats that are all sent the same messages."""

from collections.abc import Sequence

from antiphon.core.chat import ChatGroup
from antiphon.services.chats.open_chat import OpenChat
from antiphon.services.chats.open_chats import OpenChats
from antiphon.services.chats.open_group import OpenGroup
from antiphon.services.chats.turns import continuing, regenerating

PANES_RANGE = (2, 8)


class Comparison(OpenGroup):
    def __init__(self, saved: ChatGroup, members: Sequence[OpenChat], chats: OpenChats) -> None:
        super().__init__(saved, members, chats)
        self.changed.connect(self._take_title)
        # An edit that was left unsent in a pane is in that pane's draft, which nothing shows.
        for chat in members[1:]:
            members[0].draft.take_over(chat.draft)

    def send(self) -> None:
        self._chats.replies.send(self.members[0].draft, self.members)

    def regenerate(self) -> None:
        turns = [regenerating(chat, chat.branch[-1].id) for chat in self.members]
        self._chats.replies.start([turn for turn in turns if turn])

    def go_on(self) -> None:
        self._chats.replies.start([continuing(chat) for chat in self.members])

    def add_pane(self) -> OpenChat:
        """Starts as a copy of the last pane, so that one setting can be varied."""
        last = self.members[-1]
        self._join([self._chats.new(last.settings, self.saved.id, last.title, last.branch)])
        return self.members[-1]

    def remove_pane(self, chat: OpenChat) -> None:
        """A pane that has messages stays saved, as a chat of its own."""
        holds_draft = chat is self.members[0]
        self.members.remove(chat)
        if holds_draft:
            self.members[0].draft.take_over(chat.draft)
        chat.group_id = None
        self._chats.archive.update_chat(chat.id, group_id=None)
        self._chats.close(chat)
        self.changed.emit()

    def _take_title(self) -> None:
        self._name_after(self.members[0].title)
