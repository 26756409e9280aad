"""The models on this computer, read off the GUI thread."""

import asyncio
from collections.abc import Callable, Sequence
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from antiphon.core.errors import AntiphonError
from antiphon.core.folders import Folders
from antiphon.library import shelf
from antiphon.library.listing import LocalModel, list_models
from antiphon.library.removal import files_to_trash, remove_model
from antiphon.library.room import Room, installed_memory, memory_with_gpus, room_for
from antiphon.services.loaded_models import LoadedModels
from antiphon.services.preferences import Preferences
from antiphon.services.workers import Workers


class ModelList(QObject):
    changed = Signal()
    failed = Signal(object)  # Problem

    def __init__(
        self, folders: Folders, loaded: LoadedModels, preferences: Preferences, workers: Workers
    ) -> None:
        super().__init__()
        self.folders = folders
        self.models: Sequence[LocalModel] = ()
        self.shelf = shelf.Shelf()
        self.memory_bytes = installed_memory()
        self.is_read = False
        self._loaded, self._preferences, self._workers = loaded, preferences, workers
        self._turn = asyncio.Lock()

    def room_for(self, weights_bytes: int) -> Room:
        return room_for(weights_bytes, self.memory_bytes)

    def refresh(self) -> None:
        self._workers.spawn(self._change(lambda: None))

    async def count_gpus(self) -> None:
        """Left until the Models screen opens, since the first screen does without llama.cpp."""
        self.memory_bytes = await self._workers.run(memory_with_gpus)
        self.changed.emit()

    def add_folder(self, folder: Path) -> None:
        self._workers.spawn(self._change(lambda: shelf.add_folder(self.folders, folder)))

    def drop_folder(self, folder: Path) -> None:
        self._workers.spawn(self._change(lambda: shelf.drop_folder(self.folders, folder)))

    def recall_forgotten(self) -> None:
        self._workers.spawn(self._change(lambda: shelf.recall_forgotten(self.folders)))

    async def files_to_trash(self, model: LocalModel) -> list[Path]:
        return await self._workers.run(files_to_trash, model, self.folders)

    async def remove(self, model: LocalModel) -> None:
        # Windows cannot move a file that is mapped.
        if await self.files_to_trash(model):
            self._loaded.cancel_load(model.path)
            await self._loaded.unload(model.path)
        if await self._change(lambda: remove_model(model, self.folders)):
            recent, loaded = self._preferences.settings.recent_models, self._loaded.loaded
            kept = (path for path in recent if path != model.path or path in loaded)
            self._preferences.update(recent_models=tuple(kept))

    async def _change(self, change: Callable[[], None]) -> bool:
        async with self._turn:
            try:
                await self._workers.run(change)
            except AntiphonError as error:
                self.failed.emit(error.problem)
                return False
            self.shelf = await self._workers.run(shelf.read_shelf, self.folders)
            self.models = await self._workers.run(list_models, self.folders)
        self.is_read = True
        self.changed.emit()
        return True
