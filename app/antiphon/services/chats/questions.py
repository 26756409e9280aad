"""Chats that each put one question to the same document."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from antiphon.core.chat import ChatGroup, StopReason
from antiphon.core.errors import AntiphonError
from antiphon.core.questions import questions_in
from antiphon.services.chats.open_chat import OpenChat
from antiphon.services.chats.open_chats import OpenChats
from antiphon.services.chats.open_group import OpenGroup
from antiphon.services.chats.turns import asking, continuing

_BROKEN_OFF = (
    StopReason.CANCELLED,
    StopReason.TIMED_OUT,
    StopReason.INTERRUPTED,
    StopReason.FAILED,
)


class Questions(OpenGroup):
    """The first member has no messages: it holds the document and the settings for the rest."""

    def __init__(self, saved: ChatGroup, members: Sequence[OpenChat], chats: OpenChats) -> None:
        self._unsent: list[OpenChat] = []
        super().__init__(saved, members, chats)
        self._pass_refusals_on(members[1:])

    @property
    def busy(self) -> bool:
        return bool(self._unsent) or super().busy

    @property
    def answers(self) -> list[OpenChat]:
        return [chat for chat in self.members[1:] if chat.tree.leaf_id]

    @property
    def preparing(self) -> OpenChat | None:
        return next(iter(self._unsent), None)

    @property
    def unfinished(self) -> list[OpenChat]:
        """The answers that were broken off, as opposed to ended by the model or by a limit."""
        return [
            chat
            for chat in self.answers
            if (reply := chat.branch[-1].reply) and reply.stop_reason in _BROKEN_OFF
        ]

    def finish(self) -> None:
        self._chats.replies.start([continuing(chat) for chat in self.unfinished])

    async def export(self, target: Path) -> None:
        for chat in self.answers:
            chat.save()
        await self._chats.archive.export_answers(self.saved.id, target)

    def ask(self) -> None:
        """Each line of the draft is a question. The document stays, for further questions."""
        desk = self.members[0]
        text, documents = desk.draft.text, desk.draft.attachments
        try:
            questions = questions_in(text)
        except AntiphonError as error:
            desk.refused.emit(error.problem)
            return
        self._unsent = [self._chats.new(desk.settings, self.saved.id) for _ in questions]
        self._pass_refusals_on(self._unsent)
        turns = [asking(*pair, documents) for pair in zip(self._unsent, questions, strict=True)]
        subject = ", ".join(document.name for document in documents) or questions[0]
        self._chats.replies.start(turns, partial(self._settle, text, subject))
        self.changed.emit()

    def stop(self) -> None:
        for chat in self._unsent:
            self._chats.replies.stop(chat)
        super().stop()

    def close(self) -> None:
        self._settle("", "", sent=False)
        super().close()

    def _pass_refusals_on(self, chats: Sequence[OpenChat]) -> None:
        for chat in chats:
            chat.refused.connect(self.members[0].refused)

    def _settle(self, text: str, subject: str, sent: bool) -> None:
        chats, self._unsent = self._unsent, []
        if sent and chats:
            self.members[0].draft.take(text)
            self._name_after(subject)
            # The dashboard lists it while it prefills the document ahead.
            self._chats.archive.update_chat(self.members[0].id, title=self.saved.title)
            self._join(chats)
            return
        for chat in chats:
            self._chats.close(chat)
        self.changed.emit()
