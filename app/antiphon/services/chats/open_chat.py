"""One open chat, kept in step with what is saved."""

import time
from dataclasses import dataclass, replace
from pathlib import Path

from PySide6.QtCore import QObject, QTimer, Signal

from antiphon.core.chat import Attachment, ChatRecord, ChatSettings, Message, Role, new_id
from antiphon.core.report import RequestUpdate
from antiphon.core.request import Conversation
from antiphon.core.titles import title_for
from antiphon.services.archive import Archive
from antiphon.services.chats.draft import Draft
from antiphon.services.chats.tree import MessageTree
from antiphon.storage.chat_rows import ChatChanges

# Well under the second that a crash may cost a reply or a draft.
SAVE_DELAY_MS = 450


@dataclass(frozen=True, slots=True)
class Activity:
    """How far a reply has come. There is no update until the engine has the request."""

    model: Path
    update: RequestUpdate | None = None


class OpenChat(QObject):
    # The title, the settings, `keep_warm` or `busy`.
    changed = Signal()
    branch_changed = Signal()
    activity_changed = Signal()
    # (Message): the last message of the branch grew or ended.
    streamed = Signal(object)
    # (Problem): why what was asked for did not start.
    refused = Signal(object)

    def __init__(self, record: ChatRecord, color_index: int, archive: Archive) -> None:
        super().__init__()
        saved = record.chat
        self.id = saved.id
        self.group_id = saved.group_id
        self.title = saved.title
        self.settings = saved.settings
        self.keep_warm = saved.keep_warm
        self.color_index = color_index
        self.tree = MessageTree(record.messages, saved.leaf_id)
        self.draft = Draft(saved.draft, saved.draft_attachments)
        # A new version of a message, once it differs from the old and until it is sent.
        self.unsent_edit: Draft | None = None
        self.activity: Activity | None = None
        self._archive = archive
        self._deleted: list[list[Message]] = []
        self._unsaved: ChatChanges = {}
        self._unsaved_reply: Message | None = None
        self._save_timer = QTimer(self, singleShot=True, interval=SAVE_DELAY_MS)
        self._save_timer.timeout.connect(self.save)
        self._noted_attachments = saved.draft_attachments
        self.draft.changed.connect(self._note_draft)

    @property
    def branch(self) -> tuple[Message, ...]:
        return self.tree.branch

    @property
    def busy(self) -> bool:
        return self.activity is not None

    @property
    def is_blank(self) -> bool:
        return not (self.title or self.tree.leaf_id) and self.draft.is_empty

    @property
    def can_undo_delete(self) -> bool:
        return bool(self._deleted)

    def compose(
        self, parent_id: str | None, role: Role, text: str, attachments: tuple[Attachment, ...] = ()
    ) -> Message:
        return Message(new_id(), self.id, parent_id, role, text, time.time(), attachments)

    def upcoming(self, text: str, attachments: tuple[Attachment, ...] = ()) -> Conversation:
        """What the model would read if this were sent now."""
        message = self.compose(self.tree.leaf_id, Role.USER, text.strip("\n"), attachments)
        return Conversation(self.settings, (*self.branch, message))

    def set_title(self, title: str) -> None:
        self.title = title
        self.changed.emit()

    def set_settings(self, settings: ChatSettings) -> None:
        self.settings = settings
        self._save_soon({"settings": settings})
        self.changed.emit()

    def remember_model(self, path: Path) -> None:
        if self.settings.model_path is None:
            self.set_settings(replace(self.settings, model_path=path))

    def set_keep_warm(self, keep: bool) -> None:
        self.keep_warm = keep
        self._save_soon({"keep_warm": keep})
        self.changed.emit()

    def set_activity(self, activity: Activity | None) -> None:
        was_busy = self.busy
        self.activity = activity
        self.activity_changed.emit()
        if self.busy != was_busy:
            self.changed.emit()

    def add(self, *messages: Message) -> None:
        """Shows messages that the caller has had saved."""
        for message in messages:
            self.tree.put(message)
        if not self.title:
            self._archive.update_chat(self.id, title=title_for(messages[0]))
        self.show(messages[-1].id)

    def stream(self, reply: Message) -> None:
        self.tree.put(reply)
        self._unsaved_reply = reply
        self._save_soon({})
        self.streamed.emit(reply)

    def show(self, message_id: str | None) -> None:
        self.tree.show(message_id)
        self._save_soon({"leaf_id": self.tree.leaf_id})
        self.branch_changed.emit()

    def step_version(self, message_id: str, step: int) -> None:
        versions = self.tree.versions_of(message_id)
        if 0 <= (index := versions.index(message_id) + step) < len(versions):
            self.show(versions[index])

    def rewrite_reply(self, message_id: str, text: str) -> None:
        """The new version is no longer the model's work, so it has no tokens or figures."""
        version = replace(
            self.tree[message_id], id=new_id(), text=text, created_at=time.time(), reply=None
        )
        self._archive.save_message(version)
        self.add(version)

    def delete(self, message_id: str, can_undo: bool = True) -> int:
        """What follows from a message goes with it. Gives the number of messages."""
        removed = self.tree.remove(message_id)
        if can_undo:
            self._deleted.append(removed)
        self._archive.delete_messages(self.id, [message.id for message in removed])
        self.show(self.tree.leaf_id)
        return len(removed)

    def undo_delete(self) -> None:
        removed = self._deleted.pop()
        for message in removed:
            self._archive.save_message(message)
            self.tree.put(message)
        self.show(removed[0].id)

    def set_unsent_edit(self, edit: Draft | None) -> None:
        self.unsent_edit = edit
        self._note_draft()

    def keep_unsent_edit(self) -> None:
        """Its editor is going, so it joins the draft."""
        edit, self.unsent_edit = self.unsent_edit, None
        if edit:
            self.draft.take_over(edit)

    def save(self) -> None:
        """Queues whatever is waiting for the timer."""
        self._save_timer.stop()
        if self._unsaved_reply:
            self._archive.save_message(self._unsaved_reply)
        if self._unsaved:
            self._archive.update_chat(self.id, **self._unsaved)
        self._unsaved, self._unsaved_reply = {}, None

    def _note_draft(self) -> None:
        """An unsent edit is saved as part of the draft, which is where a crash leaves it."""
        text, attachments = self.draft.joined_with(self.unsent_edit or Draft())
        self._save_soon({"draft": text})
        # Saving them means hashing them, which is too much for every key.
        if attachments != self._noted_attachments:
            self._noted_attachments = attachments
            self._save_soon({"draft_attachments": attachments})

    def _save_soon(self, changes: ChatChanges) -> None:
        self._unsaved.update(changes)
        if not self._save_timer.isActive():
            self._save_timer.start()
