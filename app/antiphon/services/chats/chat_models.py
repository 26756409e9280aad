"""Which model a chat uses, and loading it when the chat needs it."""

import asyncio
from collections import Counter
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from antiphon.core.chat import ChatSettings
from antiphon.core.errors import WorkCancelled
from antiphon.core.model import ModelInfo
from antiphon.core.progress import Progress
from antiphon.services.loaded_models import LoadedModels
from antiphon.services.preferences import Preferences


class ChatModels(QObject):
    # The current model, or what is loaded.
    changed = Signal()
    progressed = Signal()

    def __init__(self, models: LoadedModels, preferences: Preferences) -> None:
        super().__init__()
        self._models = models
        self._preferences = preferences
        # Who waits for the loads that chats began. A load begun elsewhere is not theirs to cancel.
        self._waiting: Counter[Path] = Counter()
        self._stirred = asyncio.Event()
        self._seen = self._state()
        models.changed.connect(self._follow)
        preferences.changed.connect(self._follow)

    @property
    def current(self) -> Path | None:
        """The very first model is current only once it has loaded, but a chat can wait for it."""
        return self._preferences.current_model or next(iter(self._models.loading), None)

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

    async def ready(self, path: Path) -> ModelInfo:
        """A loaded model is used as it is, since a reload would end other tabs' replies."""
        if path in self._models.loading and not self._waiting[path]:
            return await self._outcome_of_load(path)
        if path in self._models.loaded and path not in self._models.loading:
            return self._models.loaded[path]
        self._waiting[path] += 1
        try:
            return await self._models.load(path, self._preferences.options_for(path))
        except asyncio.CancelledError:
            if self._waiting[path] == 1:
                self._models.cancel_load(path)
            raise
        finally:
            self._waiting[path] -= 1

    async def _outcome_of_load(self, path: Path) -> ModelInfo:
        """Asking for the load again would undo options that are not remembered yet."""
        while path in self._models.loading:
            self._stirred.clear()
            await self._stirred.wait()
        if path not in self._models.loaded:
            # Whoever began the load reports why it failed.
            raise WorkCancelled
        return self._models.loaded[path]

    def _state(self) -> object:
        return self.known, dict(self._models.loaded)

    def _follow(self) -> None:
        self._stirred.set()
        self.progressed.emit()
        if (state := self._state()) != self._seen:
            self._seen = state
            self.changed.emit()
