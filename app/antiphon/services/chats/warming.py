"""Prefilling the focused chat before it is sent."""

from PySide6.QtCore import QObject

from antiphon.services.chats.chat_models import ChatModels
from antiphon.services.chats.open_chat import OpenChat
from antiphon.services.inference import Inference


class Warming(QObject):
    def __init__(self, inference: Inference, models: ChatModels) -> None:
        super().__init__()
        self.chat: OpenChat | None = None
        self._inference = inference
        self._models = models
        models.changed.connect(self._warm)

    def follow(self, chat: OpenChat | None) -> None:
        if old := self.chat:
            for signal in (old.changed, old.branch_changed, old.draft.changed):
                signal.disconnect(self._warm)
        self.chat = chat
        if chat:
            for signal in (chat.changed, chat.branch_changed, chat.draft.changed):
                signal.connect(self._warm)
        self._warm()

    def _warm(self) -> None:
        chat = self.chat
        model = self._models.info_for(chat.settings) if chat else None
        if chat and model and not chat.busy and (chat.settings.system_prompt or not chat.is_blank):
            upcoming = chat.upcoming(chat.draft.text, chat.draft.attachments)
            self._inference.warm(chat.id, model.path, upcoming)
        else:
            self._inference.stop_warming()
