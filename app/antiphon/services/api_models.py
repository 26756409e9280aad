"""The models that other programs may ask for, by name and never by path."""

import asyncio
from collections import Counter
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from antiphon.core.folders import Folders
from antiphon.core.model import LoadOptions
from antiphon.services.loaded_models import LoadedModels

if TYPE_CHECKING:
    from antiphon.engine.loading import OpenModel


class ApiModels:
    """Built on the GUI thread, and then used from the API's."""

    def __init__(
        self,
        models: LoadedModels,
        folders: Folders,
        options_for: Callable[[Path], LoadOptions],
        default: Callable[[], Path | None],
        named_by_chats: Callable[[], Collection[Path]] = tuple,
    ) -> None:
        self._models, self._folders = models, folders
        self._options_for, self._default, self._named_by_chats = (
            options_for,
            default,
            named_by_chats,
        )
        self._gui_loop = asyncio.get_event_loop()
        self._users: Counter[Path] = Counter()
        self._loaded_on_demand: set[Path] = set()
        # Replaced whole, so that another thread may read them.
        self._open: dict[Path, OpenModel] = {}
        self._loading: frozenset[Path] = frozenset()
        models.changed.connect(self._note_change)
        self._note_change()

    @property
    def is_starting(self) -> bool:
        return self._default() in self._loading

    async def offered(self) -> dict[str, Path]:
        """By name, the default first. Of files that share a name, the one in use wins."""
        offered: dict[str, Path] = {}
        for path in (*self._in_use(), *await asyncio.to_thread(self._library)):
            offered.setdefault(path.stem, path)
        return offered

    async def find(self, name: str | None) -> Path | None:
        if not name:
            return self._default()
        for path in self._in_use():
            if name in (path.stem, path.name):
                return path
        offered = await self.offered()
        by_title = {model.info.name: path for path, model in self._open.items()}
        return offered.get(name) or offered.get(name.removesuffix(".gguf")) or by_title.get(name)

    @contextmanager
    def holding(self, path: Path) -> Iterator[None]:
        """Keeps a model that was loaded on demand from making way for the next."""
        self._users[path] += 1
        try:
            yield
        finally:
            self._users[path] -= 1

    async def open(self, path: Path) -> "OpenModel":
        """Raises AntiphonError, or WorkCancelled."""
        if model := self._open.get(path):
            return model
        loading = asyncio.run_coroutine_threadsafe(self._load(path), self._gui_loop)
        # A client that leaves must not interrupt an unload half way.
        return await asyncio.shield(asyncio.wrap_future(loading))

    def _in_use(self) -> list[Path]:
        return [path for path in (self._default(), *self._open) if path]

    def _library(self) -> list[Path]:
        return sorted(self._folders.models.rglob("*.gguf"))

    async def _load(self, path: Path) -> "OpenModel":
        wanted = {path, self._default(), *self._named_by_chats()}
        for other in self._loaded_on_demand - wanted:
            if not self._users[other]:
                self._loaded_on_demand.discard(other)
                await self._models.unload(other)
        if path not in self._models.loaded:
            self._loaded_on_demand.add(path)
            await self._models.load(path, self._options_for(path))
        return self._models.get(path)

    def _note_change(self) -> None:
        self._open = {path: self._models.get(path) for path in self._models.loaded}
        self._loading = frozenset(self._models.loading)
