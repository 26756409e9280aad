"""The models that other programs may ask for, by name and never by path."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from antiphon.core.chat import new_id
from antiphon.core.folders import Folders
from antiphon.core.model import LoadOptions
from antiphon.services.loaded_models import LoadedModels
from antiphon.services.residency import Claim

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
    ) -> None:
        self._models, self._folders = models, folders
        self._options_for, self._default = options_for, default
        self._gui_loop = asyncio.get_event_loop()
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

    @asynccontextmanager
    async def holding(self, path: Path) -> AsyncIterator["OpenModel"]:
        """Waits for the model's turn, as a chat does. Raises AntiphonError, or WorkCancelled."""
        residency, claim = self._models.residency, Claim(new_id(), path, self._options_for)
        try:
            held = asyncio.run_coroutine_threadsafe(residency.hold(claim), self._gui_loop)
            await asyncio.wrap_future(held)
            yield self._models.get(path)
        finally:
            self._gui_loop.call_soon_threadsafe(residency.release, claim.owner)

    def _in_use(self) -> list[Path]:
        return [path for path in (self._default(), *self._open) if path]

    def _read_library(self) -> dict[Path, str]:
        from antiphon.library.listing import models_by_name

        return {path: name for name, path in models_by_name(self._folders).items()}

    def _note_change(self) -> None:
        self._open = {path: self._models.get(path) for path in self._models.loaded}
        self._loading = frozenset(self._models.loading)
