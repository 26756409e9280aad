"""An estimate that follows the load options as they are edited."""

import asyncio
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from antiphon.core.errors import AntiphonError
from antiphon.core.model import LoadOptions
from antiphon.services.estimator import Estimator
from antiphon.services.loaded_models import LoadedModels
from antiphon.services.workers import Workers

# Long enough to pass over the first digits of a number.
_PAUSE_S = 0.15


class LiveEstimate(QObject):
    """Only the outcome for the latest options is told."""

    estimated = Signal(object)  # Estimate
    failed = Signal(object)  # Problem

    def __init__(self, models: LoadedModels, workers: Workers, path: Path) -> None:
        super().__init__()
        self._workers, self._path = workers, path
        self._estimator = Estimator(models, workers)
        self._options = LoadOptions()
        self._task: asyncio.Task[None] | None = None

    def follow(self, options: LoadOptions) -> None:
        self._options = options
        if self._task is None or self._task.done():
            self._task = self._workers.spawn(self._catch_up())

    def close(self) -> None:
        if self._task:
            self._task.cancel()
        self._workers.spawn(self._estimator.close())

    async def _catch_up(self) -> None:
        options = None
        while options != self._options:
            await asyncio.sleep(_PAUSE_S)
            options = self._options
            outcome: object
            try:
                signal, outcome = (
                    self.estimated,
                    await self._estimator.estimate(self._path, options),
                )
            except AntiphonError as error:
                signal, outcome = self.failed, error.problem
        signal.emit(outcome)
