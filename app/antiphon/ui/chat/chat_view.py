"""One chat's messages, with what can be done to each."""

from functools import partial

from PySide6.QtCore import QSize, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QPushButton, QWidget

from antiphon.core.chat import Attachment, Message, Role, StopReason
from antiphon.core.errors import Problem
from antiphon.services.chats.open_chat import OpenChat
from antiphon.services.chats.open_chats import OpenChats
from antiphon.services.chats.turns import Turn, continuing, regenerating
from antiphon.ui.chat.footer import Footer
from antiphon.ui.chat.message_editor import MessageEditor
from antiphon.ui.chat.picture_preview import PicturePreview
from antiphon.ui.chat.preview import TextPreview
from antiphon.ui.chat.status_line import StatusLine
from antiphon.ui.controls import column
from antiphon.ui.dialogs import present
from antiphon.ui.notice import Notice
from antiphon.ui.theme import Theme, set_role
from antiphon.ui.transcript.entry import BranchEntry
from antiphon.ui.transcript.view import TranscriptView


class _YieldingTranscript(TranscriptView):
    """In a small pane, a notice needs the room more."""

    def minimumSizeHint(self) -> QSize:
        return QSize(0, 0)

    def sizeHint(self) -> QSize:
        return QSize(0, 0)

    def hasHeightForWidth(self) -> bool:
        return False


class ChatView(QWidget):
    forked = Signal(object)  # OpenChat, held for whoever gives it a tab
    fix_requested = Signal(object, object)  # Problem, OpenChat
    editing_changed = Signal()

    def __init__(self, chat: OpenChat, chats: OpenChats, theme: Theme) -> None:
        super().__init__()
        self.chat = chat
        self.message_editor: MessageEditor | None = None
        self._chats = chats
        self._theme = theme
        self._was_busy = False
        self._last_before_turn: Message | None = None
        self.transcript = _YieldingTranscript(theme)
        self.status = StatusLine(chats.models)
        self.notice = Notice(theme)
        self.answer_button = QPushButton(self.tr("Answer this message"))
        set_role(self.answer_button, "chip")
        self.answer_button.clicked.connect(self.go_on)
        self._footer = Footer(self.answer_button, self.status, self.notice)
        self._footer.centre(self.answer_button)
        self.setLayout(column(self.transcript, self._footer, grow=self.transcript, spacing=0))
        self.transcript.edit_requested.connect(self.edit)
        self.transcript.regenerate_requested.connect(self.regenerate)
        self.transcript.continue_requested.connect(self.go_on)
        self.transcript.delete_requested.connect(self.delete)
        self.transcript.fork_requested.connect(self.fork)
        self.transcript.version_requested.connect(chat.step_version)
        self.transcript.attachment_requested.connect(self._open_attachment)
        self.notice.fix_requested.connect(lambda problem: self.fix_requested.emit(problem, chat))
        chat.changed.connect(self._follow_state)
        chat.branch_changed.connect(self._show_branch)
        chat.activity_changed.connect(self._show_activity)
        chat.streamed.connect(self._show_streamed)
        chat.refused.connect(self._show_problem)
        self._show_branch()
        self._follow_state()
        self._show_activity()
        chats.workers.spawn(chats.notice_lost_model(chat))

    @property
    def is_free(self) -> bool:
        """Whether the branch may be changed now."""
        return not (self.chat.busy or self.message_editor)

    def edit(self, message_id: str) -> MessageEditor:
        self.notice.hide()
        editor = MessageEditor(self.chat.tree[message_id], self.chat, self._chats, self._theme)
        editor.finished.connect(self._end_edit)
        editor.cancelled.connect(lambda: self._discard_edit(message_id))
        editor.fit_within(self.height())
        self.message_editor = editor
        self._footer.add(editor)
        editor.show()
        editor.setFocus()
        self._follow_state()
        self.editing_changed.emit()
        self.transcript.jump_to(message_id)
        return editor

    def regenerate(self, message_id: str) -> None:
        if turn := regenerating(self.chat, message_id):
            self._start(turn)

    def go_on(self) -> None:
        self._start(continuing(self.chat))

    def delete(self, message_id: str) -> None:
        following = self.chat.delete(message_id) - 1
        words = (
            self.tr("Deleted the message and {count} more that followed from it.")
            if following
            else self.tr("Deleted the message.")
        )
        self.notice.show_note(words.format(count=following), self.tr("Undo"), self.undo_delete)

    def undo_delete(self) -> None:
        self.notice.hide()
        self.chat.undo_delete()

    def fork(self, message_id: str) -> None:
        title = self.tr("Fork of {title}").format(title=self.chat.title)
        self.forked.emit(self._chats.fork(self.chat, message_id, title))

    def reveal(self, message_id: str) -> None:
        if message_id in self.chat.tree and self.is_free:
            self.chat.show(message_id)
        self.transcript.jump_to(message_id)

    def resizeEvent(self, _event: QResizeEvent) -> None:
        if self.message_editor:
            self.message_editor.fit_within(self.height())

    def _start(self, turn: Turn) -> None:
        if self.is_free:
            self._chats.replies.start([turn])

    def _open_attachment(self, attachment: Attachment) -> None:
        if picture := attachment.picture:
            present(PicturePreview(attachment.name, picture, self._chats.workers, self))
        else:
            present(TextPreview(attachment, self))

    def _discard_edit(self, message_id: str) -> None:
        edit = self.chat.unsent_edit
        self._end_edit()
        if edit:
            resume = partial(self._resume_edit, message_id, edit.text, edit.attachments)
            self.notice.show_note(self.tr("Discarded the edit."), self.tr("Undo"), resume)

    def _resume_edit(self, message_id: str, text: str, attachments: tuple[Attachment, ...]) -> None:
        self.reveal(message_id)
        draft = self.edit(message_id).draft
        draft.set_text(text)
        draft.set_attachments(attachments)

    def _end_edit(self) -> None:
        if editor := self.message_editor:
            self.message_editor = None
            self.chat.set_unsent_edit(None)
            self._follow_state()
            self.editing_changed.emit()
            editor.release()
            editor.hide()
            editor.deleteLater()

    def _follow_state(self) -> None:
        self.transcript.setAccessibleName(self.chat.title or self.tr("Messages"))
        self.transcript.set_actions_enabled(self.is_free)
        if self.chat.busy and not self._was_busy:
            self.notice.hide()
            self._last_before_turn = next(reversed(self.chat.branch), None)
        self._was_busy = self.chat.busy
        self._offer_answer()

    def _offer_answer(self) -> None:
        """A fork or a deletion can leave a question with no reply under it."""
        tree = self.chat.tree
        is_unanswered = tree.leaf_id is not None and tree[tree.leaf_id].role is Role.USER
        self.answer_button.setVisible(is_unanswered and self.is_free)

    def _show_branch(self) -> None:
        branch, entries = self.chat.branch, []
        for message in branch:
            versions = self.chat.tree.versions_of(message.id)
            entries.append(BranchEntry(message, versions.index(message.id) + 1, len(versions)))
        self.transcript.show_branch(entries)
        replies = (message.reply for message in reversed(branch) if message.reply)
        self.transcript.set_unseen(next((reply.dropped_messages for reply in replies), 0))
        self._offer_answer()
        if self.chat.busy:
            self.transcript.scroll_to_end()

    def _show_activity(self) -> None:
        self.status.show_activity(self.chat.activity)

    def _show_streamed(self, message: Message) -> None:
        self.transcript.update_last(message)
        reply, before = message.reply, self._last_before_turn
        is_unchanged = before and (before.id, before.text) == (message.id, message.text)
        if reply and reply.problem and reply.problem.fix:
            self._show_problem(reply.problem)
        elif reply and reply.stop_reason is StopReason.END_OF_TURN and is_unchanged:
            self.notice.show_note(self.tr("The model had nothing to add."))

    def _show_problem(self, problem: Problem) -> None:
        # The invitation has been taken up, and would be squeezed.
        self.transcript.set_empty_text("")
        self.notice.show_problem(problem)
