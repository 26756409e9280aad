"""Loads a model when a request needs it. Models that do not fit together take turns."""

import asyncio
from collections.abc import Callable, Collection
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal

from antiphon.core.errors import AntiphonError, WorkCancelled
from antiphon.core.model import LoadOptions, ModelInfo
from antiphon.engine.sizing import Estimate
from antiphon.services.estimator import Estimator
from antiphon.services.model_use import ModelUse
from antiphon.services.workers import Workers

if TYPE_CHECKING:
    from antiphon.services.loaded_models import LoadedModels


class WouldWait(Exception):
    """An impatient owner's turn cannot come before other requests end."""


@dataclass(frozen=True, slots=True)
class Claim:
    owner: str
    path: Path
    options_for: Callable[[Path], LoadOptions]
    # Otherwise a loaded model is used as it is.
    insists_on_options: bool = False
    # An owner that holds one model and waits for another could be waiting for itself.
    is_patient: bool = True
    # If idle, these go first, so that the default pool can have their memory.
    replaces: frozenset[Path] = frozenset()


class Residency(QObject):
    """First come, first served, and a model that comes in serves all who wait for it."""

    # `wanted` or `in_the_way`.
    changed = Signal()

    def __init__(self, models: "LoadedModels", workers: Workers) -> None:
        super().__init__()
        self.use = ModelUse(models, workers)
        # Running models that must make way, and so take no new requests.
        self.in_the_way: tuple[Path, ...] = ()
        self._models, self._workers = models, workers
        self._queue: dict[Claim, asyncio.Future[None]] = {}
        self._server: asyncio.Task[None] | None = None
        self._own_load: Path | None = None

    @property
    def wanted(self) -> list[Path]:
        return [claim.path for claim in self._queue]

    async def hold(self, claim: Claim) -> ModelInfo:
        """The model stays until `release`. Raises AntiphonError, WorkCancelled or WouldWait."""
        try:
            if self._is_ready(claim):
                self.use.held[claim.owner] = claim.path
            else:
                await self._join_queue(claim)
            return await self._checked(claim.path)
        except BaseException:
            self.release(claim.owner)
            raise

    def release(self, owner: str) -> None:
        """Also withdraws a claim that still waits, and ends a load that nobody else wants."""
        self._refuse(lambda claim: claim.owner == owner, WorkCancelled())
        self.use.release(owner)
        if self._own_load and self._own_load not in self.wanted:
            self._models.cancel_load(self._own_load)
            self._own_load = None

    def _join_queue(self, claim: Claim) -> "asyncio.Future[None]":
        turn = self._queue[claim] = asyncio.get_running_loop().create_future()
        if self._server is None or self._server.done():
            self._server = self._workers.spawn(self._serve())
        self.use.stir()
        self.changed.emit()
        return turn

    async def _checked(self, path: Path) -> ModelInfo:
        model = self._models.get(path)
        try:
            await self._workers.run(model.check_files)
        except AntiphonError:
            self.use.retire(path)
            raise
        return model.info

    def _is_ready(self, claim: Claim) -> bool:
        models, path = self._models, claim.path
        if path not in models.loaded or path in {
            *models.loading,
            *self.in_the_way,
            *self.use.retired,
        }:
            return False
        return not claim.insists_on_options or models.get(path).options == claim.options_for(path)

    def _admit(self) -> None:
        for claim in list(filter(self._is_ready, self._queue)):
            if not (turn := self._queue.pop(claim)).done():
                self.use.held[claim.owner] = claim.path
                turn.set_result(None)
        self.changed.emit()

    def _refuse(self, applies_to: Callable[[Claim], bool], error: Exception) -> None:
        for claim in list(filter(applies_to, self._queue)):
            if not (turn := self._queue.pop(claim)).done():
                turn.set_exception(error)
            self.changed.emit()

    async def _serve(self) -> None:
        while self._queue:
            await self._bring_in(next(iter(self._queue)))
            self._admit()

    async def _bring_in(self, claim: Claim) -> None:
        path = claim.path
        if path in self._models.loading or self._is_ready(claim):
            # Whoever began that load chose its options.
            while path in self._models.loading:
                await self.use.stirred()
            return
        options = claim.options_for(path)
        try:
            await self._make_room(claim, options)
            self._own_load = path
            await self._models.load(path, options)
        except Exception as error:
            # Giving up for one owner must not cancel another that has asked since.
            if isinstance(error, WorkCancelled) and self._own_load is None:
                return
            self._refuse(
                lambda each: each.path == path and each.options_for(path) == options, error
            )
        finally:
            self._own_load = None

    async def _make_room(self, claim: Claim, options: LoadOptions) -> None:
        estimator, path = Estimator(self._models, self._workers), claim.path
        try:
            while others := self._models.loaded.keys() - {path}:
                estimate = await estimator.estimate(path, options)
                if claim not in self._queue:
                    raise WorkCancelled
                idle = [other for other in self.use.idle() if other != path]
                if replaced := [other for other in idle if other in claim.replaces]:
                    leaving: Path | None = replaced[0]
                elif not self._fits(estimate, options, others):
                    leaving = await self._idle_among(others, claim)
                elif idle and not estimate.leaves_a_quarter:
                    leaving = idle[0]
                else:
                    break
                if leaving:
                    await self._models.unload(leaving)
        finally:
            await estimator.close()
        if await self._idle_among({path}, claim) and path in self.use.retired:
            await self._models.unload(path)

    def _fits(self, estimate: Estimate, options: LoadOptions, others: Collection[Path]) -> bool:
        """Nor does it fit if it would have to leave layers off a GPU that another model fills."""
        placement, loaded = estimate.placement, self._models.loaded
        is_split = options.gpu_layers is None and placement.gpu_layers < placement.layers
        shares_gpu = any(loaded[path].placement.gpu_layers for path in loaded.keys() & others)
        return estimate.fits_ram and estimate.fits_vram and not (is_split and shares_gpu)

    async def _idle_among(self, paths: Collection[Path], claim: Claim) -> Path | None:
        """Waits for the first to be idle. None if one has gone."""
        try:
            while claim in self._queue:
                if not self._models.loaded.keys() >= set(paths):
                    return None
                if idle := [path for path in self.use.idle() if path in paths]:
                    return idle[0]
                self.in_the_way = tuple(sorted(paths))
                self._refuse(lambda each: not each.is_patient, WouldWait())
                self.changed.emit()
                if claim in self._queue:
                    await self.use.stirred()
            raise WorkCancelled
        finally:
            self.in_the_way = ()
            self.changed.emit()
