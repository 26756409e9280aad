"""What a model would take beside those that are loaded, by dry runs in a child process."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from antiphon.core.child import ChildDied, ChildProcess
from antiphon.core.errors import AntiphonError, Fix
from antiphon.core.memory import Allocation
from antiphon.core.model import LoadOptions
from antiphon.core.progress import Watch
from antiphon.engine.sizing import Estimate, Machine
from antiphon.library.header import check_chat_model
from antiphon.services.workers import Workers

if TYPE_CHECKING:
    from antiphon.services.loaded_models import LoadedModels


class Estimator:
    """Keeps its child until closed, so that further estimates are quick."""

    def __init__(self, models: "LoadedModels", workers: Workers) -> None:
        self._models, self._workers = models, workers
        self._child = ChildProcess()

    async def estimate(self, path: Path, options: LoadOptions) -> Estimate:
        """A copy of this model that is loaded now would make way."""
        options.check()
        others = {other: info.allocation for other, info in self._models.loaded.items()}
        own = others.pop(path, Allocation())
        work = partial(self._estimate, path, options, own, list(others.values()))
        return await self._workers.run_watched(work)

    async def close(self) -> None:
        await self._workers.run(self._child.close)

    def _estimate(
        self,
        path: Path,
        options: LoadOptions,
        own: Allocation,
        others: list[Allocation],
        watch: Watch,
    ) -> Estimate:
        from antiphon.engine.estimating import estimate
        from antiphon.library.pairing import chosen_projector
        from antiphon.library.trial import without_debugger

        check_chat_model(path, skim=True)
        machine = Machine.now().without(own).beside(others)
        dry_run = partial(estimate, path, options, machine, chosen_projector(path, options))
        try:
            found: Estimate = self._child.call(without_debugger, dry_run, watch=watch)
        except ChildDied:
            raise AntiphonError(
                "{name} crashed llama.cpp in a dry run.",
                "The file or an adapter is damaged. Download it again, or choose another model.",
                Fix.CHOOSE_MODEL,
                name=path.name,
            ) from None
        return found
