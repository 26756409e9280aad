"""Who is using which model, and unloading those that nobody has used for a while."""

import asyncio
import time
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from antiphon.llama.limits import ram_now
from antiphon.services.workers import Workers

if TYPE_CHECKING:
    from antiphon.services.loaded_models import LoadedModels

# How often memory is looked at, and how long a model must have rested to be unloaded for it.
REVIEW_S = 30.0
_SHORT_FRACTION = 0.05


class ModelUse:
    def __init__(self, models: "LoadedModels", workers: Workers) -> None:
        # The model that each owner's request runs on.
        self.held: dict[str, Path] = {}
        # To be unloaded as soon as they are idle.
        self.retired: set[Path] = set()
        self._models, self._workers = models, workers
        self._idle_limit_s: float | None = None
        self._used_at: dict[Path, float] = {}
        self._stirred = asyncio.Event()
        self._sweeper: asyncio.Task[None] | None = None
        models.changed.connect(self._follow_models)

    def set_idle_limit(self, minutes: float | None) -> None:
        self._idle_limit_s = None if minutes is None else minutes * 60
        self.stir()

    def idle(self) -> list[Path]:
        """The least recently used first."""
        idle = self._used_at.keys() - self.held.values() - self._models.loading.keys()
        return sorted(idle, key=self._used_at.__getitem__)

    def release(self, owner: str) -> None:
        if (path := self.held.pop(owner, None)) in self._used_at:
            self._used_at[path] = time.monotonic()
        self.stir()

    def retire(self, path: Path) -> None:
        self.retired |= {path} & self._used_at.keys()
        self.stir()

    def stir(self) -> None:
        self._stirred.set()
        self._stirred = asyncio.Event()

    async def stirred(self) -> None:
        await self._stirred.wait()

    def _follow_models(self) -> None:
        now = time.monotonic()
        self._used_at = {path: self._used_at.get(path, now) for path in self._models.loaded}
        self.retired &= self._used_at.keys()
        self.stir()
        if self._used_at and (self._sweeper is None or self._sweeper.done()):
            self._sweeper = self._workers.spawn(self._sweep())

    async def _sweep(self) -> None:
        while self._used_at:
            is_short = len(self._used_at) > 1 and await self._workers.run(_is_memory_short)
            limit_s = min(
                self._idle_limit_s or float("inf"), REVIEW_S if is_short else float("inf")
            )
            now, stirred = time.monotonic(), self._stirred
            left_s = {
                path: 0 if path in self.retired else self._used_at[path] + limit_s - now
                for path in self.idle()
            }
            if due := [path for path, seconds in left_s.items() if seconds <= 0]:
                await self._models.unload(due[0])
                continue
            with suppress(TimeoutError):
                await asyncio.wait_for(stirred.wait(), min([REVIEW_S, *left_s.values()]))


def _is_memory_short() -> bool:
    total, available = ram_now()
    return available < total * _SHORT_FRACTION
