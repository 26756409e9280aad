"""What a client of the engine does: prepare a prompt, submit it, and hear how it goes."""

import asyncio
import uuid
from contextlib import suppress
from pathlib import Path

import psutil
from PySide6.QtCore import QObject, Signal

from antiphon.core.chat import Attachment
from antiphon.core.errors import AntiphonError
from antiphon.core.report import StepReport
from antiphon.core.request import ContextUse, Conversation, Prompt, Request
from antiphon.core.sampling import USUAL_SAMPLING, Sampling
from antiphon.core.settings import Settings
from antiphon.engine import commands
from antiphon.services.engine_thread import EngineThread
from antiphon.services.loaded_models import LoadedModels
from antiphon.services.update_gatherer import UpdateGatherer
from antiphon.services.workers import Workers

# Long enough to pass over single keystrokes.
_WARM_DELAY_S = 0.3


class Inference(QObject):
    # A RequestUpdate, for every request.
    updated = Signal(object)

    def __init__(
        self, engine: EngineThread, models: LoadedModels, workers: Workers, settings: Settings
    ) -> None:
        super().__init__()
        self._engine = engine
        self._models = models
        self._workers = workers
        self._settings = settings
        self._to_warm: tuple[str, Path, Conversation] | None = None
        self._warmer: asyncio.Task[None] | None = None
        self._gatherer = UpdateGatherer(self.updated.emit)
        engine.reported.connect(self._forward)

    def apply(self, settings: Settings) -> None:
        if settings.disk_cache_mb != self._settings.disk_cache_mb:
            self._engine.disk_cache.set_cap(settings.disk_cache_mb << 20)
        self._settings = settings
        if not settings.prefill_ahead:
            self.stop_warming()

    async def prepare(self, model: Path, conversation: Conversation) -> Prompt:
        return await self._workers.run(self._models.get(model).prepare, conversation)

    async def measure(self, model: Path, conversation: Conversation) -> ContextUse:
        return await self._workers.run(self._models.get(model).prompts.measure, conversation)

    async def count_attachment(self, model: Path, attachment: Attachment) -> int:
        prompts = self._models.get(model).prompts
        return await self._workers.run(prompts.count_attachment, attachment)

    def submit(self, owner: str, prompt: Prompt, sampling: Sampling) -> str:
        self._stop_warming_of(owner)
        info = self._models.loaded.get(prompt.model)
        request = Request(
            id=uuid.uuid4().hex,
            owner=owner,
            prompt=prompt,
            sampling=sampling.over(info.sampling if info else USUAL_SAMPLING),
            wait_timeout_s=self._settings.wait_timeout_s,
            run_timeout_s=self._settings.run_timeout_s,
        )
        self._engine.post(commands.Submit(request))
        return request.id

    def cancel(self, request_id: str) -> None:
        self._engine.post(commands.Cancel(request_id))

    def warm(self, owner: str, model: Path, conversation: Conversation) -> None:
        """Prefill ahead. The conversation ends with the draft, as a message of the user's."""
        if not self._settings.prefill_ahead or model not in self._models.loaded:
            return
        self._to_warm = owner, model, conversation
        if self._warmer is None or self._warmer.done():
            self._warmer = self._workers.spawn(self._warm_latest())

    def stop_warming(self) -> None:
        self._to_warm = None
        if self._warmer:
            self._warmer.cancel()
            self._warmer = None
        self._engine.post(commands.StopWarming())

    def keep_warm(self, owner: str, keep: bool) -> None:
        self._engine.post(commands.KeepWarm(owner, keep))

    def evict(self, owner: str) -> None:
        self._stop_warming_of(owner)
        self._engine.post(commands.Evict(owner))

    def stop(self, owner: str) -> None:
        """Cancels whatever request the owner has."""
        self._engine.post(commands.Stop(owner))

    def release(self, owner: str) -> None:
        self._stop_warming_of(owner)
        self._engine.post(commands.Release(owner))

    def forget(self, owner: str) -> None:
        self._stop_warming_of(owner)
        self._engine.post(commands.Forget(owner))

    def _stop_warming_of(self, owner: str) -> None:
        if self._to_warm and self._to_warm[0] == owner:
            self.stop_warming()

    async def _warm_latest(self) -> None:
        """Steady typing does not put it off: each round takes the draft as it then stands."""
        warmed = None
        while self._to_warm is not warmed:
            await asyncio.sleep(_WARM_DELAY_S)
            if (warmed := self._to_warm) is None:
                return
            owner, model, conversation = warmed
            prompt = None
            if not await self._workers.run(_is_on_battery):
                with suppress(AntiphonError):  # Sending will report it.
                    prepare = self._models.get(model).prompts.prepare_ahead
                    prompt = await self._workers.run(prepare, conversation)
            # The focus may have moved on, and the chat been closed or deleted since.
            if prompt and self._to_warm and self._to_warm[0] == owner:
                self._engine.post(commands.Warm(owner, prompt))
            else:
                self._engine.post(commands.StopWarming())

    def _forward(self, report: StepReport) -> None:
        self._gatherer.add(report.updates)


def _is_on_battery() -> bool:
    with suppress(OSError):
        battery = psutil.sensors_battery()
        return battery is not None and battery.power_plugged is False
    return False
