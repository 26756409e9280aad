"""Writing a new version of a message."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QPushButton
from shiboken6 import isValid

from antiphon.core.chat import Message, Role
from antiphon.services.chats.draft import Draft
from antiphon.services.chats.open_chat import OpenChat
from antiphon.services.chats.open_chats import OpenChats
from antiphon.services.chats.turns import rewording
from antiphon.ui.chat.composer import Composer
from antiphon.ui.controls import row
from antiphon.ui.plain_text import ElidedLabel
from antiphon.ui.theme import Theme, set_role
from antiphon.ui.transcript.entry import parts_of


class MessageEditor(Composer):
    """It has a draft of its own, so what was being typed in the tab is left alone."""

    finished = Signal()
    cancelled = Signal()

    def __init__(self, message: Message, chat: OpenChat, chats: OpenChats, theme: Theme) -> None:
        super().__init__(chat, Draft(parts_of(message).answer, message.attachments), chats, theme)
        self.message = message
        self._chat = chat
        self._replies = chats.replies
        self.cancel_button = QPushButton(self.tr("Cancel"))
        set_role(self.cancel_button, "chip")
        self.cancel_button.clicked.connect(self._cancel)
        heading = ElidedLabel(role="section")
        banner = row(heading, self.cancel_button, grow=heading)
        banner.setContentsMargins(8, 2, 0, 0)
        self._parts.insertLayout(0, banner)
        self.editor.setAccessibleName(self.tr("New version of the message"))
        if message.role is Role.USER:
            heading.setText(self.tr("Editing your message"))
        else:
            heading.setText(self.tr("Editing the reply"))
            self.attach_button.hide()
            self.editor.takes_attachments = False
            self.send_button.setIcon(theme.icon("check-bold", "on_accent"))
            self.send_button.setAccessibleName(self.tr("Save"))
            self.send_button.setToolTip(self.tr("Save"))
        self.submitted.connect(self._apply)
        self.stop_requested.connect(lambda: chats.replies.stop(chat))
        chat.changed.connect(self._follow_chat)
        self.draft.changed.connect(self._note_change)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self._cancel()
        else:
            super().keyPressEvent(event)

    def _cancel(self) -> None:
        self._replies.stop(self._chat)
        self.cancelled.emit()

    def _note_change(self) -> None:
        original = parts_of(self.message).answer, self.message.attachments
        is_changed = (self.draft.text, self.draft.attachments) != original
        self._chat.set_unsent_edit(self.draft if is_changed else None)

    def _follow_chat(self) -> None:
        self.set_busy(self._chat.busy)

    def _apply(self) -> None:
        text = self.draft.text
        if self.message.role is Role.USER:
            turn = rewording(self._chat, self.message.id, text, self.draft.attachments)
            self._replies.start([turn], self._settle)
            return
        if text != parts_of(self.message).answer:
            self._chat.rewrite_reply(self.message.id, text)
        self.finished.emit()

    def _settle(self, sent: bool) -> None:
        if sent and isValid(self):
            self.finished.emit()
