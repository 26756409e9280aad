"""Which model is the current one, and the work of getting there."""

import asyncio
from collections.abc import Callable, Collection, Coroutine
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, Signal

from antiphon.core.errors import AntiphonError, WorkCancelled
from antiphon.core.model import POOL_CELLS_RANGE, LoadOptions
from antiphon.core.progress import Progress, Stage
from antiphon.library.starters import Starter
from antiphon.services.loaded_models import LoadedModels
from antiphon.services.preferences import Preferences
from antiphon.services.workers import Workers

# A pool that only just held the prompt would leave no room for the reply.
_REPLY_ROOM = 1024


@dataclass(frozen=True, slots=True)
class ModelJob:
    name: str
    progress: Progress


class ModelChoice(QObject):
    """A model becomes current only once it has loaded, so a bad file costs nothing."""

    changed = Signal()
    failed = Signal(object, object)  # Problem, the model's Path or None
    loaded = Signal(object)  # Path

    def __init__(
        self,
        models: LoadedModels,
        preferences: Preferences,
        workers: Workers,
        models_folder: Path,
        named_by_chats: Callable[[], Collection[Path]],
    ) -> None:
        super().__init__()
        self.models, self.preferences, self.models_folder = models, preferences, models_folder
        self._workers, self._named_by_chats = workers, named_by_chats
        self._fetching: dict[asyncio.Task[Any], ModelJob] = {}
        # Counts the user's choices, so that only the last one becomes current.
        self._choices = 0
        models.changed.connect(self.changed)
        preferences.changed.connect(self.changed)

    @property
    def job(self) -> ModelJob | None:
        loading = [ModelJob(path.stem, progress) for path, progress in self.models.loading.items()]
        return next(iter([*self._fetching.values(), *loading]), None)

    def use(self, path: Path, options: LoadOptions | None = None) -> asyncio.Task[None]:
        path = path.absolute()
        self._cancel_all_but({path, *self._named_by_chats()})
        return self._start(self._switch(path, options), path)

    def reload(self, path: Path, options: LoadOptions) -> None:
        """A model that only some chats name does not become the current one."""
        if path in self._named_by_chats():
            self._start(self._load(path, options), path)
        else:
            self.use(path, options)

    def use_starter(self, starter: Starter) -> None:
        self._cancel_all_but(self._named_by_chats())
        self._start(self._fetch(starter), None)

    def unload(self, path: Path) -> None:
        self._start(self.models.unload(path), path)

    def cancel(self) -> None:
        self._cancel_all_but(())

    def enlarge_pool(self, path: Path, needed_tokens: int) -> None:
        info = self.models.loaded.get(path)
        at_least = max(needed_tokens + _REPLY_ROOM, info.shape.cells + 1 if info else 0)
        cells = min(1 << (at_least - 1).bit_length(), POOL_CELLS_RANGE[1])
        self.reload(path, replace(self.preferences.options_for(path), pool_cells=cells))

    def _cancel_all_but(self, kept: Collection[Path]) -> None:
        self._choices += 1
        for task in self._fetching:
            task.cancel()
        for path in self.models.loading.keys() - kept:
            self.models.cancel_load(path)

    def _start(self, work: Coroutine[Any, Any, None], path: Path | None) -> asyncio.Task[None]:
        async def reporting() -> None:
            try:
                await work
            except WorkCancelled:
                pass
            except AntiphonError as error:
                self.failed.emit(error.problem, path)

        return self._workers.spawn(reporting())

    async def _load(self, path: Path, options: LoadOptions) -> None:
        await self.models.load(path, options)
        self.preferences.remember_options(path, options)
        self.loaded.emit(path)

    async def _switch(self, path: Path, options: LoadOptions | None) -> None:
        choice = self._choices
        await self._load(path, options or self.preferences.options_for(path))
        if choice == self._choices:
            self.preferences.make_current(path)
        wanted = {self.preferences.current_model, *self._named_by_chats()}
        for unwanted in self.models.loaded.keys() - wanted:
            await self.models.unload(unwanted)

    async def _fetch(self, starter: Starter) -> None:
        task = asyncio.current_task()
        assert task is not None

        def show(progress: Progress) -> None:
            if task in self._fetching:
                self._fetching[task] = ModelJob(starter.name, progress)
                self.changed.emit()

        self._fetching[task] = ModelJob(starter.name, Progress(Stage.CHECKING))
        self.changed.emit()
        try:
            path = await self._workers.run_watched(partial(starter.fetch, self.models_folder), show)
        finally:
            del self._fetching[task]
            self.changed.emit()
        self.use(path)
