"""The transcript as its owner sees it."""

from collections.abc import Sequence
from dataclasses import replace

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QGridLayout, QVBoxLayout, QWidget

from antiphon.core.chat import Message
from antiphon.ui.controls import icon_button
from antiphon.ui.plain_text import plain_label
from antiphon.ui.theme import Theme, set_role
from antiphon.ui.transcript.actions import VERSION_STEPS, Action
from antiphon.ui.transcript.browser import Browser
from antiphon.ui.transcript.commands import Commands
from antiphon.ui.transcript.entry import BranchEntry, is_streaming
from antiphon.ui.transcript.find_bar import FindBar
from antiphon.ui.transcript.finder import Finder
from antiphon.ui.transcript.footer_rows import stop_text
from antiphon.ui.transcript.keyboard import Keyboard, announce
from antiphon.ui.transcript.pacer import application_pacer
from antiphon.ui.transcript.page import Place


class TranscriptView(QWidget):
    """Draws one branch of a chat and reports what the reader asks for, by message ID."""

    edit_requested = Signal(str)
    regenerate_requested = Signal(str)
    continue_requested = Signal(str)
    delete_requested = Signal(str)
    fork_requested = Signal(str)
    # The second argument is -1 for the previous version and 1 for the next.
    version_requested = Signal(str, int)
    attachment_requested = Signal(object)

    def __init__(self, theme: Theme, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        pacer = application_pacer()
        self.browser = Browser(theme, pacer)
        self.browser.advanced.connect(self._show_end_button)
        self._page = self.browser.page
        commands = Commands(self.browser)
        commands.requested.connect(self._forward)
        commands.attachment_requested.connect(self.attachment_requested)
        Keyboard(self.browser, commands)
        self.find_bar = FindBar(theme, Finder(self.browser, pacer))
        self.find_bar.closed.connect(self.browser.setFocus)
        self.end_button = icon_button(theme.icon("arrow-down"), self.tr("Jump to the end"))
        self.end_button.clicked.connect(self.scroll_to_end)
        self._empty = QWidget()
        self._title = plain_label(role="heading", wrap=True)
        self._hint = plain_label(role="muted", wrap=True)
        self._lay_out()
        self.setFocusProxy(self.browser)
        self.setAccessibleName(self.tr("Transcript"))

    def show_branch(self, entries: Sequence[BranchEntry]) -> None:
        """Redraws only what differs from the branch on show."""
        before = self._page.entries
        if before and entries:
            self._announce_end(before[-1].message, entries[-1].message)
        if not (before and entries and before[0].message.chat_id == entries[0].message.chat_id):
            self.browser.view.follow()
        if (self.browser.cues.marked or 0) >= len(entries):
            self.browser.mark(None)
        self._empty.setVisible(not entries)
        self.browser.show_entries(entries)

    def update_last(self, message: Message) -> None:
        """Cheap enough for every token. A reply streams until it has a stop reason."""
        entries = self._page.entries
        if entries and entries[-1].message.id == message.id:
            self._announce_end(entries[-1].message, message)
            self._page.set_last(replace(entries[-1], message=message))
            self.browser.redraw_soon()

    def set_unseen(self, count: int) -> None:
        """Marks that the model no longer sees this many messages at the start."""
        self._page.unseen = count
        self.browser.redraw_soon()

    def set_actions_enabled(self, enabled: bool) -> None:
        """Copying and forking stay available, since they change nothing in this chat."""
        if enabled != self.browser.actions_enabled:
            self.browser.actions_enabled = enabled
            self.browser.viewport().update()

    def set_empty_text(self, title: str, hint: str = "") -> None:
        """What is shown while there are no messages."""
        self._title.setText(title)
        self._hint.setText(hint)

    def scroll_to_end(self) -> None:
        """Goes to the last message and follows it."""
        self.browser.view.follow()
        self.browser.redraw_now()

    def jump_to(self, message_id: str) -> None:
        """Scrolls to a message of the branch and highlights it briefly."""
        for index, entry in enumerate(self._page.entries):
            if entry.message.id == message_id:
                self.browser.view.go_to(Place(index), self.browser.look.px(3))
                self.browser.flash(index)
                self.browser.redraw_now()

    def open_find(self) -> None:
        selected = self.browser.textCursor().selectedText()
        self.find_bar.open(selected if selected.isprintable() else "")

    def find_next(self) -> None:
        self.find_bar.find_next()

    def find_previous(self) -> None:
        self.find_bar.find_previous()

    def shown_text(self) -> str:
        """The text of the messages that are drawn at this moment."""
        return self.browser.toPlainText().strip("\n")

    def setAccessibleName(self, name: str) -> None:
        super().setAccessibleName(name)
        self.browser.setAccessibleName(name)

    def _lay_out(self) -> None:
        set_role(self, "surface")
        self.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)
        set_role(self.end_button, "chip")
        self.end_button.setFixedSize(34, 28)
        self.end_button.hide()
        self._empty.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        empty = QVBoxLayout(self._empty)
        empty.setContentsMargins(20, 0, 20, 0)
        empty.addStretch()
        for label in (self._title, self._hint):
            label.setAlignment(Qt.AlignmentFlag.AlignCenter)
            empty.addWidget(label)
        empty.addStretch()
        over_text = QGridLayout(self.browser)
        over_text.setContentsMargins(0, 0, 0, 10)
        over_text.addWidget(self._empty, 0, 0)
        bottom = Qt.AlignmentFlag.AlignBottom | Qt.AlignmentFlag.AlignHCenter
        over_text.addWidget(self.end_button, 0, 0, bottom)
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(0)
        column.addWidget(self.find_bar)
        column.addWidget(self.browser, 1)

    def _show_end_button(self) -> None:
        self.end_button.setVisible(not self.browser.view.at_end)

    def _announce_end(self, before: Message, after: Message) -> None:
        reason = after.reply.stop_reason if after.reply else None
        if reason and before.id == after.id and is_streaming(before):
            announce(self.browser, f"{self.accessibleName()}: {stop_text(reason)}")

    def _forward(self, action: Action, message_id: str) -> None:
        if action in VERSION_STEPS:
            self.version_requested.emit(message_id, VERSION_STEPS[action])
            return
        {
            Action.EDIT: self.edit_requested,
            Action.REGENERATE: self.regenerate_requested,
            Action.CONTINUE: self.continue_requested,
            Action.DELETE: self.delete_requested,
            Action.FORK: self.fork_requested,
        }[action].emit(message_id)
