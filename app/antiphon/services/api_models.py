"""The models that other programs may ask for, by name and never by path."""

import asyncio
from collections import Counter
from collections.abc import Callable, Collection, Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from antiphon.core.folders import Folders
from antiphon.core.model import LoadOptions
from antiphon.services.loaded_models import LoadedModels

if TYPE_CHECKING:
    from antiphon.engine.loading import OpenModel

_POLL_S = 0.01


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
        self._loads: dict[Path, Future[None]] = {}
        self._library_names: dict[Path, str] = {}
        # Replaced whole, so that another thread may read them.
        self._open: dict[Path, OpenModel] = {}
        self._loading: frozenset[Path] = frozenset()
        models.changed.connect(self._note_change)
        self._note_change()

    @property
    def is_starting(self) -> bool:
        return self._default() in self._loading

    def name_of(self, path: Path) -> str:
        return self._library_names.get(path, path.stem)

    async def offered(self) -> dict[str, Path]:
        """By name, the default first. Of files that share a name, the one in use wins."""
        self._library_names = await asyncio.to_thread(self._read_library)
        offered: dict[str, Path] = {}
        for path in (*self._in_use(), *self._library_names):
            offered.setdefault(self.name_of(path), path)
        return offered

    async def find(self, name: str | None) -> Path | None:
        """The disk is searched only for a model that is not in use."""
        if not name:
            return self._default()
        bare_name = name.removesuffix(".gguf")
        for path in self._in_use():
            if self.name_of(path) == bare_name:
                return path
        other_names = {
            other: path
            for path, model in self._open.items()
            for other in (path.stem, model.info.name)
        }
        return (await self.offered()).get(bare_name) or other_names.get(bare_name)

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
        loading = self._loads.get(path)
        if loading is None or loading.done():
            loading = asyncio.run_coroutine_threadsafe(self._load(path), self._gui_loop)
            self._loads[path] = loading
        # A client that leaves must not interrupt an unload half way.
        await asyncio.shield(asyncio.wrap_future(loading))
        return self._models.get(path)

    def _in_use(self) -> list[Path]:
        return [path for path in (self._default(), *self._open) if path]

    def _read_library(self) -> dict[Path, str]:
        from antiphon.library.listing import models_by_name

        return {path: name for name, path in models_by_name(self._folders).items()}

    async def _load(self, path: Path) -> None:
        wanted = {path, self._default(), *self._named_by_chats()}
        for other in self._loaded_on_demand - wanted:
            if not self._users[other]:
                self._loaded_on_demand.discard(other)
                await self._models.unload(other)
        # Asking for the remembered options would cancel a load that the user began with new ones.
        while path in self._models.loading:
            await asyncio.sleep(_POLL_S)
        if path not in self._models.loaded:
            self._loaded_on_demand.add(path)
            await self._models.load(path, self._options_for(path))

    def _note_change(self) -> None:
        self._open = {path: self._models.get(path) for path in self._models.loaded}
        self._loading = frozenset(self._models.loading)
