"""Loading and unloading models, with progress and cancel."""

import asyncio
from collections.abc import Mapping
from concurrent.futures import Future
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal

from antiphon.core.errors import AntiphonError, WorkCancelled
from antiphon.core.folders import Folders
from antiphon.core.memory import Allocation
from antiphon.core.model import LoadOptions, ModelInfo
from antiphon.core.passing_thread import on_passing_thread
from antiphon.core.progress import Progress, Stage, Watch
from antiphon.engine.commands import RemoveModel
from antiphon.library.header import check_chat_model
from antiphon.llama.handle import model_unloaded
from antiphon.llama.heap import trim_heap
from antiphon.services.crash_marker import CrashMarker
from antiphon.services.engine_thread import EngineThread
from antiphon.services.residency import Residency
from antiphon.services.workers import Workers

if TYPE_CHECKING:
    from antiphon.engine.loading import OpenModel


@dataclass(slots=True)
class _Load:
    options: LoadOptions
    watch: Watch
    task: "asyncio.Task[ModelInfo | Exception]"
    progress: Progress


class LoadedModels(QObject):
    changed = Signal()

    def __init__(self, engine: EngineThread, workers: Workers, folders: Folders) -> None:
        super().__init__()
        self._engine = engine
        self._workers = workers
        self._folders = folders
        self._open: dict[Path, OpenModel] = {}
        self._loads: dict[Path, _Load] = {}
        self._marker = CrashMarker(folders.cache)
        self.crashed_with = self._marker.take_crashed()
        # Requests get their models here. `load` and `unload` wait for nobody.
        self.residency = Residency(self, workers)

    @property
    def loaded(self) -> Mapping[Path, ModelInfo]:
        return {path: model.info for path, model in self._open.items()}

    @property
    def loading(self) -> Mapping[Path, Progress]:
        return {path: load.progress for path, load in self._loads.items()}

    def get(self, path: Path) -> "OpenModel":
        if path not in self._open:
            raise model_unloaded()
        return self._open[path]

    async def load(self, path: Path, options: LoadOptions) -> ModelInfo:
        """Joins a load under way, and reloads if the options differ. May raise WorkCancelled."""
        options.check()
        while (other := self._loads.get(path)) and (
            other.options != options or other.watch.cancelled.is_set()
        ):
            self.cancel_load(path)
            await asyncio.wait([other.task])
        if path not in self._loads:
            if path in self._open and self._open[path].options == options:
                return self._open[path].info
            self._begin(path, options)
        # One caller that gives up must not end the load for the others.
        outcome = await asyncio.shield(self._loads[path].task)
        if isinstance(outcome, Exception):
            raise outcome
        return outcome

    def cancel_load(self, path: Path) -> None:
        if load := self._loads.get(path):
            load.watch.cancelled.set()

    async def unload(self, path: Path) -> None:
        if load := self._loads.get(path):
            self.cancel_load(path)
            await asyncio.wait([load.task])
        await self._close(path)

    async def close(self) -> None:
        for path in [*self._loads, *self._open]:
            await self.unload(path)

    def _begin(self, path: Path, options: LoadOptions) -> None:
        loop = asyncio.get_running_loop()

        def forward(progress: Progress) -> None:
            loop.call_soon_threadsafe(self._show_progress, path, progress)

        watch = Watch(forward)
        task = self._workers.spawn(self._load(path, options, watch))
        self._loads[path] = _Load(options, watch, task, Progress(Stage.LOADING))
        self._changed()

    async def _load(self, path: Path, options: LoadOptions, watch: Watch) -> ModelInfo | Exception:
        try:
            # First, so that a file that has gone bad does not cost the working copy.
            projector = await self._workers.run(self._check, path, options, watch)
            await self._close(path)
            beside = [info.allocation for info in self.loaded.values()]
            model = await self._workers.run(
                self._open_model, path, options, watch, projector, beside
            )
            if watch.cancelled.is_set() or self._engine.is_closing:
                await self._workers.run(_discard, model)
                raise WorkCancelled
            self._engine.post(model.handover)
            self._open[path] = model
            self.crashed_with -= {path}
            return model.info
        except (AntiphonError, WorkCancelled) as error:
            return error
        finally:
            del self._loads[path]
            self._changed()

    def _check(self, path: Path, options: LoadOptions, watch: Watch) -> Path | None:
        """Gives the projector to load with the model."""
        from antiphon.library.pairing import chosen_projector
        from antiphon.library.trial import ensure_projector_tried, ensure_tried

        check_chat_model(path)
        passed = self._folders.cache / "tried"
        ensure_tried(path, options.gpu_layers, passed, watch)
        if projector := chosen_projector(path, options):
            ensure_projector_tried(path, projector, options.gpu_layers, passed, watch)
        return projector

    def _open_model(
        self,
        path: Path,
        options: LoadOptions,
        watch: Watch,
        projector: Path | None,
        beside: list[Allocation],
    ) -> "OpenModel":
        # Not beside the trial run: it changes the environment, which can kill a starting process.
        from antiphon.engine.loading import open_model

        with ExitStack() as on_failure:
            model = on_passing_thread(open_model, path, options, watch, projector, beside)
            on_failure.callback(_discard, model)
            if not self._engine.is_closing:
                self._engine.disk_cache.discover(model.handover.fingerprint)
            on_failure.pop_all()
        return model

    async def _close(self, path: Path) -> None:
        if (model := self._open.pop(path, None)) is None:
            return
        self._changed()
        if not self._engine.is_closing:
            done: Future[None] = Future()
            self._engine.post(RemoveModel(path, done))
            await asyncio.shield(asyncio.wrap_future(done))
        await self._workers.run(model.close)
        await self._workers.run(trim_heap)

    def _show_progress(self, path: Path, progress: Progress) -> None:
        if load := self._loads.get(path):
            load.progress = progress
            self.changed.emit()

    def _changed(self) -> None:
        self._marker.note({*self._open, *self._loads})
        self.changed.emit()


def _discard(model: "OpenModel") -> None:
    model.handover.backend.close()
    model.close()
