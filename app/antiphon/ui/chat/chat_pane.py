"""The tab of a single chat."""

from collections.abc import Callable
from functools import cached_property, partial

from PySide6.QtCore import Signal

from antiphon.core.chat import Role
from antiphon.core.model_names import short_name
from antiphon.services.chats.open_chat import OpenChat
from antiphon.services.chats.open_chats import OpenChats
from antiphon.ui.chat.chat_view import ChatView
from antiphon.ui.chat.command import Command, Offer
from antiphon.ui.chat.composer import Composer
from antiphon.ui.chat.tab import Tab
from antiphon.ui.chat.tab_frame import TabFrame
from antiphon.ui.chat.thinking import ThinkingButton, thinking_words
from antiphon.ui.theme import Theme


class ChatPane(Tab):
    send_to_all_requested = Signal()

    def __init__(self, chat: OpenChat, chats: OpenChats, theme: Theme) -> None:
        super().__init__(chat.id, chats, theme)
        self._chat = chat
        chat.changed.connect(self.changed)
        chat.branch_changed.connect(self.changed)

    @property
    def members(self) -> list[OpenChat]:
        return [self._chat]

    @property
    def title(self) -> str:
        return self.chat.title or self.tr("New chat")

    @cached_property
    def view(self) -> ChatView:
        view = ChatView(self.chat, self._chats, self._theme)
        view.transcript.set_empty_text(
            self.tr("What is on your mind?"),
            self.tr("Type below, or drop a document here to ask about it."),
        )
        view.forked.connect(self.chat_opened)
        view.fix_requested.connect(self._fix)
        view.editing_changed.connect(self._follow_editing)
        return view

    def reveal(self, message_id: str) -> None:
        self.view.reveal(message_id)

    def release(self) -> None:
        super().release()
        self.chat.keep_unsent_edit()
        self._chats.close(self.chat)

    def _make_body(self) -> ChatView:
        return self.view

    def _set_up(self, frame: TabFrame) -> None:
        composer = frame.compose_for(self.chat)
        composer.editor.setPlaceholderText(self.tr("Send a message"))
        self.thinking_button = ThinkingButton(self.chat, self._chats.models, self._theme)
        composer.add_tool(self.thinking_button)
        self.thinking_button.refresh()
        self.chat.changed.connect(self._show_caption)
        self._chats.models.changed.connect(self._show_caption)
        composer.caption.setText(self._caption())

    def _caption(self) -> str:
        """Only what sets this tab apart: the current model is named at the top of the window."""
        settings = self.chat.settings
        model = settings.model_path
        words = (
            short_name(model) if model and model != self._chats.models.current else "",
            settings.preset_name or (self.tr("System prompt") if settings.system_prompt else ""),
            thinking_words(settings.thinking),
            self.tr("Kept warm") if self.chat.keep_warm else "",
        )
        return " · ".join(filter(None, words))

    def _show_caption(self) -> None:
        self.composer.caption.setText(self._caption())

    def _send(self) -> None:
        self._chats.replies.send(self.chat.draft, self.members)

    def _writing_in(self) -> Composer:
        return self.view.message_editor or self.composer

    def _follow_editing(self) -> None:
        self.frame.footer.setVisible(self.view.message_editor is None)
        self._writing_in().setFocus()
        self.changed.emit()

    def _own_offer(self) -> Offer:
        view, chat, branch = self.view, self.chat, self.chat.branch
        offer: dict[Command, Callable[[], object]] = {
            Command.KEEP_WARM: partial(self._chats.set_keep_warm, chat, not chat.keep_warm),
            Command.GO_TO_MESSAGES: view.transcript.setFocus,
            Command.FIND: view.transcript.open_find,
            Command.FIND_NEXT: view.transcript.find_next,
            Command.FIND_PREVIOUS: view.transcript.find_previous,
        }
        if branch:
            offer[Command.FORK] = partial(view.fork, branch[-1].id)
        if not view.is_free:
            return offer
        offer[Command.SEND_TO_ALL] = self.send_to_all_requested.emit
        if chat.can_undo_delete:
            offer[Command.UNDO_DELETE] = view.undo_delete
        if branch:
            offer[Command.CONTINUE] = view.go_on
            offer[Command.DELETE] = partial(view.delete, branch[-1].id)
        if asked := next((each for each in reversed(branch) if each.role is Role.USER), None):
            offer[Command.REGENERATE] = partial(view.regenerate, asked.id)
            offer[Command.EDIT] = partial(view.edit, asked.id)
        return offer
