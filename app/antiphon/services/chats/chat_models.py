"""Which model a chat uses, and loading it when the chat needs it."""

from pathlib import Path

from PySide6.QtCore import QObject, Signal

from antiphon.core.chat import ChatSettings
from antiphon.core.model import ModelInfo
from antiphon.core.progress import Progress
from antiphon.services.loaded_models import LoadedModels
from antiphon.services.preferences import Preferences
from antiphon.services.residency import Claim


class ChatModels(QObject):
    # The current model, or what is loaded.
    changed = Signal()
    progressed = Signal()

    def __init__(self, models: LoadedModels, preferences: Preferences) -> None:
        super().__init__()
        self._models = models
        self._preferences = preferences
        self._seen = self._state()
        models.changed.connect(self._follow)
        models.residency.changed.connect(self.progressed)
        preferences.changed.connect(self._follow)

    @property
    def current(self) -> Path | None:
        """The very first model is current only once it has loaded, but a chat can wait for it."""
        return self._preferences.current_model or next(
            iter([*self._models.loading, *self._models.residency.wanted]), None
        )

    @property
    def known(self) -> list[Path]:
        return list(
            dict.fromkeys((*self._preferences.settings.recent_models, *self._models.loaded))
        )

    def path_for(self, settings: ChatSettings) -> Path | None:
        return settings.model_path or self.current

    def info_for(self, settings: ChatSettings) -> ModelInfo | None:
        path = self.path_for(settings)
        return self._models.loaded.get(path) if path else None

    def load_progress(self, path: Path) -> Progress | None:
        return self._models.loading.get(path)

    def in_the_way_of(self, path: Path) -> tuple[Path, ...]:
        """The running models that must finish before this one's turn can come."""
        residency = self._models.residency
        return residency.in_the_way if path in residency.wanted else ()

    async def hold(self, chat_id: str, path: Path, is_patient: bool) -> ModelInfo:
        claim = Claim(chat_id, path, self._preferences.options_for, is_patient=is_patient)
        return await self._models.residency.hold(claim)

    def release(self, chat_id: str) -> None:
        self._models.residency.release(chat_id)

    def _state(self) -> object:
        return self.known, dict(self._models.loaded)

    def _follow(self) -> None:
        self.progressed.emit()
        if (state := self._state()) != self._seen:
            self._seen = state
            self.changed.emit()
