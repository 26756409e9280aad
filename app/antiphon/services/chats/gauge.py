"""Measuring how much of the context a chat and its draft would take."""

import asyncio
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from PySide6.QtCore import QObject, QTimer, Signal

from antiphon.core.chat import Attachment
from antiphon.core.errors import AntiphonError, Problem
from antiphon.core.model import ModelInfo
from antiphon.core.picture import cannot_see
from antiphon.services.chats.chat_models import ChatModels
from antiphon.services.chats.draft import Draft
from antiphon.services.chats.open_chat import OpenChat
from antiphon.services.inference import Inference
from antiphon.services.workers import Workers

_PAUSE_IN_TYPING_MS = 250


@dataclass(frozen=True, slots=True)
class Fill:
    counted_by: tuple[str, Path | None]
    limit: int
    # The history and the typed text.
    text_tokens: int
    attachment_tokens: Mapping[Attachment, int]
    dropped_messages: int

    @property
    def tokens(self) -> int:
        return self.text_tokens + sum(self.attachment_tokens.values())

    def room_for(self, attachment: Attachment) -> int:
        """Larger ones are left out, so that a small file is not blamed for them."""
        own = self.attachment_tokens[attachment]
        others = sum(tokens for tokens in self.attachment_tokens.values() if tokens <= own) - own
        return max(0, self.limit - self.text_tokens - others)


class Gauge(QObject):
    """Attachments are counted once and added, so typing beside a long document stays cheap."""

    changed = Signal()

    def __init__(
        self,
        chat: OpenChat,
        draft: Draft,
        inference: Inference,
        models: ChatModels,
        workers: Workers,
    ) -> None:
        super().__init__()
        self.chat = chat
        # None while the chat's model is not loaded.
        self.fill: Fill | None = None
        self._draft = draft
        self._inference = inference
        self._models = models
        self._workers = workers
        self._watched = False
        self._task: asyncio.Task[None] | None = None
        self._timer = QTimer(self, singleShot=True, interval=_PAUSE_IN_TYPING_MS)
        self._timer.timeout.connect(self._begin)
        for signal in (chat.changed, chat.branch_changed, draft.changed, models.changed):
            signal.connect(self._outdated)

    @property
    def picture_problem(self) -> Problem | None:
        """Known only once the chat's model is loaded."""
        model = self._models.info_for(self.chat.settings)
        return cannot_see(model.name).problem if model and not model.projector else None

    def set_watched(self, watched: bool) -> None:
        """Nothing is measured for a tab that is out of sight."""
        self._watched = watched
        self._timer.stop()
        self._outdated()

    def _outdated(self) -> None:
        if self._watched:
            self._timer.start()

    def _begin(self) -> None:
        if self._task and not self._task.done():
            self._timer.start()
        elif not self.chat.busy:
            self._task = self._workers.spawn(self._measure())

    async def _measure(self) -> None:
        model = self._models.info_for(self.chat.settings)
        try:
            self.fill = await self._fill(model) if model else None
        except AntiphonError:
            # Sending meets the same problem, and reports it with its remedy.
            self.fill = None
        self.changed.emit()

    async def _fill(self, model: ModelInfo) -> Fill:
        same_tokenizer = self.fill and self.fill.counted_by == _counter(model)
        known = self.fill.attachment_tokens if self.fill and same_tokenizer else {}
        counts = {
            attachment: known.get(attachment)
            or await self._inference.count_attachment(model.path, attachment)
            for attachment in self._draft.attachments
            if model.projector or not attachment.picture
        }
        use = await self._inference.measure(model.path, self.chat.upcoming(self._draft.text))
        return Fill(_counter(model), use.limit, use.tokens, counts, use.dropped_messages)


def _counter(model: ModelInfo) -> tuple[str, Path | None]:
    return model.tokenizer_id, model.projector
