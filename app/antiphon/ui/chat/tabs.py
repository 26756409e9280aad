"""Making and keeping the tabs, for the window to dock."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import TypeVar

from PySide6.QtCore import QObject, Signal

from antiphon.services.chats import groups
from antiphon.services.chats.comparison import Comparison
from antiphon.services.chats.open_chat import OpenChat
from antiphon.services.chats.open_chats import OpenChats
from antiphon.services.chats.questions import Questions
from antiphon.ui.chat.chat_pane import ChatPane
from antiphon.ui.chat.compare_pane import ComparePane
from antiphon.ui.chat.questions_pane import QuestionsPane
from antiphon.ui.chat.tab import Tab
from antiphon.ui.theme import Theme

AnyTab = TypeVar("AnyTab", bound=Tab)


class ChatTabs(QObject):
    shown = Signal(object)  # Tab: to be docked, or raised if it is docked already
    dismissed = Signal(object)  # Tab: to be closed
    fix_requested = Signal(object, object)  # Problem, the model's Path or None

    def __init__(
        self, chats: OpenChats, theme: Theme, visible: Callable[[], Iterable[Tab]]
    ) -> None:
        super().__init__()
        self._chats = chats
        self._theme = theme
        self._visible = visible
        self._tabs: dict[str, Tab] = {}

    def new_chat(self) -> Tab:
        return self._pane_for(self._chats.new())

    def new_comparison(self) -> Tab:
        return self._tab_for(groups.new_comparison(self._chats))

    def new_questions(self) -> Tab:
        return self._tab_for(groups.new_questions(self._chats))

    async def open(self, key: str) -> Tab | None:
        """`key` is the ID of a chat or a group. None means that nothing is saved under it."""
        if key not in self._tabs:
            if chat := await self._chats.open(key):
                return self._pane_for(chat)
            if group := await groups.open_group(key, self._chats):
                return self._tab_for(group)
        return self._tabs.get(key)

    def close(self, tab: Tab) -> None:
        if self._tabs.pop(tab.key, None):
            tab.release()

    def focus(self, tab: Tab | None) -> None:
        self._chats.warming.follow(tab.chat if tab and tab.key in self._tabs else None)

    def _pane_for(self, chat: OpenChat) -> Tab:
        if chat.id in self._tabs:
            self._chats.close(chat)
            return self._tabs[chat.id]
        pane = self._keep(ChatPane(chat, self._chats, self._theme))
        pane.send_to_all_requested.connect(partial(self._send_to_all, pane))
        return pane

    def _tab_for(self, group: Comparison | Questions) -> Tab:
        if group.saved.id in self._tabs:
            group.close()
            return self._tabs[group.saved.id]
        if isinstance(group, Comparison):
            return self._keep(ComparePane(group, self._chats, self._theme))
        return self._keep(QuestionsPane(group, self._chats, self._theme))

    def _keep(self, tab: AnyTab) -> AnyTab:
        self._tabs[tab.key] = tab
        tab.chat_opened.connect(self._show_chat)
        tab.dismissed.connect(partial(self.dismissed.emit, tab))
        tab.fix_requested.connect(self.fix_requested)
        return tab

    def _show_chat(self, chat: OpenChat) -> None:
        self.shown.emit(self._pane_for(chat))

    def _send_to_all(self, sender: ChatPane) -> None:
        if not sender.composer.can_submit():
            return
        others = [tab for tab in self._visible() if isinstance(tab, ChatPane) and tab is not sender]
        if busy := next((pane for pane in others if not pane.view.is_free), None):
            words = self.tr("Nothing was sent, since “{title}” is still busy. Stop it or wait.")
            sender.composer.notice.show_note(words.format(title=busy.title))
        else:
            self._chats.replies.send(sender.chat.draft, [pane.chat for pane in (sender, *others)])
