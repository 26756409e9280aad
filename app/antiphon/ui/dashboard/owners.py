"""Who the engine's owners are in this window, and what can be done to them."""

from typing import NamedTuple

from PySide6.QtCore import QObject, Signal

from antiphon.services.api_requests import OWNER_PREFIX
from antiphon.services.chat_list import ChatList
from antiphon.services.chats.open_chats import OpenChats
from antiphon.services.inference import Inference
from antiphon.ui.chat.tab import Tab
from antiphon.ui.sidebar.outline import untitled
from antiphon.ui.workspace.workspace import Workspace


class OwnerLook(NamedTuple):
    title: str
    # None for what has no tab.
    color_index: int | None


class Owners(QObject):
    changed = Signal()
    visited = Signal()

    def __init__(
        self, chats: OpenChats, chat_list: ChatList, inference: Inference, workspace: Workspace
    ) -> None:
        super().__init__()
        self._chats, self._chat_list = chats, chat_list
        self._inference, self._workspace = inference, workspace
        workspace.tabs_changed.connect(self.changed)
        workspace.current_changed.connect(self.visited)
        chat_list.changed.connect(self.changed)

    def look(self, owner: str) -> OwnerLook:
        if chat := self._chats.get(owner):
            tab = self._tab_of(owner)
            title = tab.title_of(chat) if tab else chat.title or untitled()
            return OwnerLook(title, chat.color_index)
        if owner.startswith(OWNER_PREFIX):
            request, _, choice = owner.removeprefix(OWNER_PREFIX).rpartition("-")
            name = request[-4:] if choice == "0" else f"{request[-4:]}.{choice}"
            return OwnerLook(self.tr("API request {name}").format(name=name), None)
        if entry := self._chat_list.entries.get(owner):
            return OwnerLook(entry.title or untitled(), None)
        return OwnerLook(self.tr("Closed chat"), None)

    def title(self, owner: str) -> str:
        return self.look(owner).title

    def kept_warm(self) -> dict[str, bool]:
        """For every chat in a tab."""
        ids = (chat_id for tab in self._workspace.tabs() for chat_id in tab.chat_ids)
        return {chat.id: chat.keep_warm for chat in map(self._chats.get, ids) if chat}

    def go_to(self, owner: str) -> None:
        if tab := self._tab_of(owner):
            self.visited.emit()
            self._workspace.show_tab(tab)

    def keep_warm(self, owner: str, keep: bool) -> None:
        if chat := self._chats.get(owner):
            self._chats.set_keep_warm(chat, keep)
            self.changed.emit()

    def evict(self, owner: str) -> None:
        self._inference.evict(owner)

    def stop(self, owner: str) -> None:
        self._inference.stop(owner)

    def _tab_of(self, owner: str) -> Tab | None:
        docks = self._workspace.docks
        chat = self._chats.get(owner)
        dock = chat and (docks.get(chat.id) or docks.get(chat.group_id or ""))
        return dock.tab if dock and owner in dock.tab.chat_ids else None
