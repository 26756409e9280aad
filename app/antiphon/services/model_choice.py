"""Which model is the current one, and the work of getting there."""

import asyncio
from collections.abc import Callable, Collection, Coroutine
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, Signal

from antiphon.core.chat import new_id
from antiphon.core.errors import AntiphonError, WorkCancelled
from antiphon.core.model import POOL_CELLS_RANGE, LoadOptions
from antiphon.core.model_names import short_name
from antiphon.core.progress import Progress, Stage
from antiphon.services.loaded_models import LoadedModels
from antiphon.services.preferences import Preferences
from antiphon.services.residency import Claim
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
    failed = Signal(object, object)  # Problem, the model's Path
    loaded = Signal(object)  # Path

    def __init__(
        self,
        models: LoadedModels,
        preferences: Preferences,
        workers: Workers,
        named_by_chats: Callable[[], Collection[Path]],
    ) -> None:
        super().__init__()
        self.models, self.preferences = models, preferences
        self.workers, self._named_by_chats = workers, named_by_chats
        self._residency = models.residency
        self._claims: set[Claim] = set()
        self._failed_options: dict[Path, LoadOptions] = {}
        # Counts the user's choices, so that only the last one becomes current.
        self._choices = 0
        models.changed.connect(self.changed)
        self._residency.changed.connect(self.changed)
        preferences.changed.connect(self.changed)
        preferences.changed.connect(self._apply_idle_limit)
        self._apply_idle_limit()

    @property
    def waiting(self) -> Path | None:
        """A model that was chosen, and loads once the replies in its way have ended."""
        paths = (claim.path for claim in self._claims if self._residency.in_the_way)
        return next((path for path in paths if path in self._residency.wanted), None)

    @property
    def job(self) -> ModelJob | None:
        loading = [
            ModelJob(short_name(path), progress) for path, progress in self.models.loading.items()
        ]
        if not self._residency.in_the_way:
            loading += (
                ModelJob(short_name(path), Progress(Stage.CHECKING))
                for path in self._residency.wanted
            )
        return next(iter(loading), None)

    def options_tried(self, path: Path) -> LoadOptions:
        """Options that failed are not remembered, but the user will want to mend them."""
        return self._failed_options.get(path, self.preferences.options_for(path))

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

    def unload(self, path: Path) -> None:
        """Once its replies have ended."""
        self._residency.use.retire(path)

    def cancel(self) -> None:
        self._cancel_all_but(())
        for path in self.models.loading:
            self.models.cancel_load(path)

    def enlarge_pool(self, path: Path, needed_tokens: int = 0) -> None:
        """To the next power of two, at least."""
        info = self.models.loaded.get(path)
        at_least = max(needed_tokens + _REPLY_ROOM, info.shape.cells + 1 if info else 0)
        cells = min(1 << (at_least - 1).bit_length(), POOL_CELLS_RANGE[1])
        self.reload(path, replace(self.preferences.options_for(path), pool_cells=cells))

    def _cancel_all_but(self, kept: Collection[Path]) -> None:
        self._choices += 1
        for claim in [claim for claim in self._claims if claim.path not in kept]:
            self._residency.release(claim.owner)

    def _apply_idle_limit(self) -> None:
        self._residency.use.set_idle_limit(self.preferences.settings.unload_idle_minutes)

    def _start(self, work: Coroutine[Any, Any, None], path: Path) -> asyncio.Task[None]:
        async def reporting() -> None:
            try:
                await work
            except WorkCancelled:
                pass
            except AntiphonError as error:
                self.failed.emit(error.problem, path)

        return self.workers.spawn(reporting())

    async def _load(
        self, path: Path, options: LoadOptions, replaces: frozenset[Path] = frozenset()
    ) -> None:
        claim = Claim(
            new_id(), path, lambda _path: options, insists_on_options=True, replaces=replaces
        )
        self._claims.add(claim)
        try:
            await self._residency.hold(claim)
            self._failed_options.pop(path, None)
        except AntiphonError:
            self._failed_options[path] = options
            raise
        finally:
            self._claims.remove(claim)
            self._residency.release(claim.owner)
        self.preferences.remember_options(path, options)
        self.loaded.emit(path)

    async def _switch(self, path: Path, options: LoadOptions | None) -> None:
        choice = self._choices
        replaced = frozenset(self.models.loaded.keys() - self._named_by_chats())
        await self._load(path, options or self.preferences.options_for(path), replaced)
        if choice == self._choices:
            self.preferences.make_current(path)
        wanted = {self.preferences.current_model, *self._named_by_chats()}
        for unwanted in self.models.loaded.keys() - wanted:
            if unwanted in self._residency.use.idle():
                await self.models.unload(unwanted)
