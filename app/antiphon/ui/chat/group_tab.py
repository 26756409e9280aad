"""A tab that holds a group of chats."""

from typing import Generic, TypeVar

from antiphon.services.chats.open_chat import OpenChat
from antiphon.services.chats.open_chats import OpenChats
from antiphon.services.chats.open_group import OpenGroup
from antiphon.ui.chat.tab import Tab
from antiphon.ui.theme import Theme

Group = TypeVar("Group", bound=OpenGroup)


class GroupTab(Tab, Generic[Group]):
    def __init__(self, group: Group, chats: OpenChats, theme: Theme) -> None:
        super().__init__(group.saved.id, chats, theme)
        self.group = group
        group.changed.connect(self.changed)

    @property
    def members(self) -> list[OpenChat]:
        return self.group.members

    @property
    def busy(self) -> bool:
        return self.group.busy

    def stop(self) -> None:
        self.group.stop()

    def release(self) -> None:
        super().release()
        self.group.close()
