"""The loop that owns every live context: drain commands, step each pool, publish."""

import logging
import time
from collections.abc import Callable
from pathlib import Path
from queue import Empty, SimpleQueue

from antiphon.core.chat import StopReason
from antiphon.core.errors import AntiphonError
from antiphon.core.report import DecodeStep, EventKind, StepReport
from antiphon.core.request import Prompt, Request
from antiphon.engine import commands
from antiphon.engine.disk_cache import DiskCache
from antiphon.engine.interruption import Interruption
from antiphon.engine.job import Job
from antiphon.engine.memory import Slot
from antiphon.engine.outbox import GATHER_S, Outbox
from antiphon.engine.phrases import Phrases
from antiphon.engine.pool import Pool
from antiphon.engine.warming import Warming
from antiphon.llama.handle import model_unloaded

IDLE_SAVE_S = 20.0
_DISK_POLL_S = 0.002

log = logging.getLogger(__name__)


class Engine:
    """Only `post` may be called from another thread."""

    def __init__(
        self,
        cache: DiskCache,
        publish: Callable[[StepReport], None],
        clock: Callable[[], float] = time.monotonic,
        gather_s: float = GATHER_S,
    ) -> None:
        self.pools: dict[Path, Pool] = {}
        self._cache = cache
        self._outbox = Outbox(publish, clock, gather_s)
        self._interruption = Interruption(clock)
        self._clock = clock
        self._commands: SimpleQueue[commands.Command] = SimpleQueue()
        self._kept_warm: set[str] = set()
        self._warming: Warming | None = None
        self._has_quit = False
        cache.on_change = lambda: self.post(commands.Report())

    def post(self, command: commands.Command) -> None:
        self._commands.put(command)
        if self._is_urgent(command):
            self._interruption.request()

    def run(self) -> None:
        wait_s: float | None = None
        while not self._has_quit:
            try:
                wait_s = self.step(wait_s)
            except Exception as error:
                # Without this thread, every request would wait for ever.
                log.exception("The engine could not report")
                self._warming, wait_s = None, 0 if self._has_requests else None
                for pool in self.pools.values():
                    pool.abandon(error)

    def step(self, wait_s: float | None = 0) -> float | None:
        """Waits up to `wait_s` for a command first, and returns how long the next step may."""
        self._drain(wait_s)
        # Models take turns, so that their thread pools never compete for cores.
        steps = [step for pool in self.pools.values() if (step := self._step_pool(pool))]
        self._outbox.steps += steps
        if not self._outbox.may_wait(steps, self.pools.values()):
            warming_in = self._warming.pool if self._warming else None
            self._outbox.send(self.pools.values(), warming_in, is_idle=not self._has_work)
        if steps:
            return 0
        if self._has_work:
            return _DISK_POLL_S
        due = [slot.last_used_at for pool in self.pools.values() for slot in self._to_save(pool)]
        return max(0, min(due) + IDLE_SAVE_S - self._clock()) if due else None

    @property
    def _has_requests(self) -> bool:
        return any(pool.roster.jobs for pool in self.pools.values())

    @property
    def _has_work(self) -> bool:
        return self._has_requests or self._warming is not None

    def _is_urgent(self, command: commands.Command) -> bool:
        """Whether it is worth losing a long step for. Any thread asks, so it reads copies."""
        match command:
            case commands.Stop(owner) | commands.Release(owner) | commands.Forget(owner):
                pools = list(self.pools.values())
                return any(job.owner == owner for pool in pools for job in list(pool.roster.jobs))
            case commands.Submit() | commands.Cancel() | commands.RemoveModel() | commands.Quit():
                return True
        return False

    def _drain(self, wait_s: float | None) -> None:
        try:
            self._interruption.reset()
            command = self._commands.get(timeout=wait_s)
            while True:
                try:
                    self._obey(command)
                except Exception:
                    log.exception("The engine could not carry out %s", type(command).__name__)
                self._interruption.reset()
                command = self._commands.get_nowait()
        except Empty:
            return

    def _obey(self, command: commands.Command) -> None:
        if self._is_urgent(command):
            self._interruption.quiet_steps = 0
        match command:
            case commands.AddModel(model, backend, fingerprint, checkpoint_bytes):
                self.pools[model] = Pool(
                    model,
                    backend,
                    fingerprint,
                    checkpoint_bytes,
                    self._cache,
                    self._kept_warm,
                    self._clock,
                )
            case commands.RemoveModel(model, done):
                try:
                    self._remove(model)
                finally:
                    done.set_result(None)
            case commands.Submit(request):
                self._submit(request)
            case commands.Cancel(request_id):
                for pool in self.pools.values():
                    pool.roster.cancel(request_id, self._clock())
            case commands.Stop(owner):
                for pool in self.pools.values():
                    pool.roster.cancel_owner(owner, self._clock())
            case commands.Warm(owner, prompt):
                self._warm(owner, prompt)
            case commands.StopWarming():
                self._warming = None
            case commands.KeepWarm(owner, keep):
                (self._kept_warm.add if keep else self._kept_warm.discard)(owner)
                for pool in self.pools.values():
                    pool.roster.room_changed()
            case commands.Evict(owner):
                self._stop_warming(owner)
                for pool in self.pools.values():
                    pool.evict(owner)
            case commands.Release(owner):
                self._release(owner, save=True)
            case commands.Forget(owner):
                self._release(owner, save=False)
                self._cache.forget(owner)
            case commands.Quit():
                self._has_quit = True
                for model in list(self.pools):
                    self._remove(model)

    def _submit(self, request: Request) -> None:
        self._stop_warming(request.owner)
        if pool := self.pools.get(request.prompt.model):
            pool.roster.submit(request, self._clock())
            return
        job = Job(request, 0, self._clock(), Phrases())
        job.end(StopReason.FAILED, self._clock(), model_unloaded().problem)
        self._outbox.updates += filter(None, [job.take_update(self._clock(), None)])

    def _warm(self, owner: str, prompt: Prompt) -> None:
        pool = self.pools.get(prompt.model)
        # A prompt made while its reply streams would be stale by its turn, and undo that reply.
        is_replying = pool and any(job.owner == owner for job in pool.roster.jobs)
        self._warming = Warming(owner, prompt, pool) if pool and not is_replying else None

    def _release(self, owner: str, *, save: bool) -> None:
        self._stop_warming(owner)
        self._kept_warm.discard(owner)
        for pool in self.pools.values():
            pool.release(owner, save=save)

    def _remove(self, model: Path) -> None:
        if pool := self.pools.pop(model, None):
            if self._warming and self._warming.pool is pool:
                self._warming = None
            try:
                pool.close()
            finally:
                self._outbox.collect(pool)

    def _stop_warming(self, owner: str) -> None:
        if self._warming and self._warming.owner == owner:
            self._warming = None

    def _step_pool(self, pool: Pool) -> DecodeStep | None:
        try:
            for slot in self._to_save(pool)[:1]:
                if self._clock() - slot.last_used_at >= IDLE_SAVE_S and pool.disk.spill(slot):
                    pool.journal.note(EventKind.SAVED, slot.owner, len(slot.tokens), to_disk=True)
            warming = self._warming
            if warming and self._has_requests:
                warming.interrupt()
            elif warming and warming.pool is pool:
                step = warming.step(self._clock())
                self._warming = None if warming.is_done else warming
                return step
            is_alone = not any(p.roster.jobs for p in self.pools.values() if p is not pool)
            return pool.step(self._interruption if is_alone else None)
        except Exception as error:
            log.error("A step failed: %s", error, exc_info=not isinstance(error, AntiphonError))
            self._warming = None
            pool.abandon(error)
            return None

    def _to_save(self, pool: Pool) -> list[Slot]:
        """Idle slots that the disk lacks, the longest idle first, unless it is behind."""
        running = {job.owner for job in pool.roster.running}
        unsaved = [slot for slot in pool.slots.idle(running) if slot.unsaved]
        return [] if unsaved and self._cache.is_behind else unsaved
