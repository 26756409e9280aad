"""Downloads, imports and quantizations, one of each kind at a time."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, auto
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from antiphon.core.errors import AntiphonError, Problem
from antiphon.core.progress import Progress, Stage, Watch
from antiphon.library.file_names import is_gguf, model_name, without_quant
from antiphon.library.orders import Order, discard, mark_queued, unfinished
from antiphon.services.library.model_list import ModelList
from antiphon.services.workers import Workers


class JobState(Enum):
    WAITING = auto()
    RUNNING = auto()
    PAUSED = auto()
    FAILED = auto()
    DONE = auto()


@dataclass(slots=True, eq=False)
class Job:
    order: Order
    state: JobState
    progress: Progress | None = None
    # What an earlier run left on disk.
    held_bytes: int = 0
    problem: Problem | None = None
    result: Path | None = None

    @property
    def name(self) -> str:
        source, choice = (Path(text).name for text in (self.order.source, self.order.choice))
        if is_gguf(choice):
            return model_name(choice)
        return f"{without_quant(model_name(source)).removesuffix('-GGUF')} {choice}".strip()

    @property
    def is_active(self) -> bool:
        return self.state in (JobState.WAITING, JobState.RUNNING)


class JobQueue(QObject):
    changed = Signal()
    finished = Signal(object)  # Job, done or failed

    def __init__(self, models: ModelList, workers: Workers) -> None:
        super().__init__()
        self.jobs: dict[Order, Job] = {}
        self._list, self._folder, self._workers = models, models.folders.models, workers
        self._running: dict[Job, asyncio.Task[None]] = {}
        # Commands reach the disk in the order in which they were given.
        self._turn = asyncio.Lock()
        self._commands_due = 0
        self._is_closed = False

    async def restore(self) -> None:
        """What was in the queue at the last exit goes on; anything else waits to be resumed."""
        for order, held, is_queued in await self._workers.run(unfinished, self._folder):
            state = JobState.WAITING if is_queued else JobState.PAUSED
            self.jobs.setdefault(order, Job(order, state, held_bytes=held))
        self._advance()

    def add(self, order: Order) -> None:
        """Also resumes, and tries again."""
        job = self.jobs.setdefault(order, Job(order, JobState.PAUSED))
        if not job.is_active:
            job.state, job.problem = JobState.WAITING, None
            self._command(job, partial(mark_queued, order, self._folder, True))

    def pause(self, job: Job) -> None:
        if job.is_active:
            job.state = JobState.PAUSED
            self._command(job, partial(mark_queued, job.order, self._folder, False))

    def remove(self, job: Job) -> None:
        """Cancels unfinished work and deletes what it had. A finished model stays."""
        if self.jobs.pop(job.order, None):
            job.state = JobState.PAUSED
            self._command(job, partial(discard, job.order, self._folder))

    def close(self) -> None:
        self._is_closed = True
        for task in self._running.values():
            task.cancel()

    def _command(self, job: Job, record: Callable[[], None]) -> None:
        async def in_turn() -> None:
            async with self._turn:
                if task := self._running.get(job):
                    task.cancel()
                    await asyncio.wait([task])
                try:
                    await self._workers.run(record)
                except AntiphonError as error:
                    job.state, job.problem = JobState.FAILED, error.problem
                    self.finished.emit(job)
            self._commands_due -= 1
            self._advance()

        self._commands_due += 1
        self.changed.emit()
        self._workers.spawn(in_turn())

    def _advance(self) -> None:
        for job in () if self._commands_due or self._is_closed else self.jobs.values():
            is_free = all(other.order.task != job.order.task for other in self._running)
            if job.state == JobState.WAITING and is_free:
                job.state, job.progress = JobState.RUNNING, Progress(Stage.CHECKING)
                task = self._running[job] = self._workers.spawn(self._run(job))
                task.add_done_callback(partial(self._ended, job))
        self.changed.emit()

    async def _run(self, job: Job) -> None:
        def show(progress: Progress) -> None:
            job.progress = progress
            self.changed.emit()

        try:
            job.result = await self._workers.run_watched(partial(self._fulfil, job.order), show)
        except AntiphonError as error:
            job.state, job.problem = JobState.FAILED, error.problem
        else:
            job.state = JobState.DONE
            self._list.refresh()
        self.finished.emit(job)

    def _fulfil(self, order: Order, watch: Watch) -> Path:
        from antiphon.library.fulfilment import fulfil

        try:
            made = fulfil(order, self._folder, watch)
        except AntiphonError:
            mark_queued(order, self._folder, False)
            raise
        discard(order, self._folder)
        return made

    def _ended(self, job: Job, _task: object) -> None:
        del self._running[job]
        if job.state == JobState.RUNNING and not self._is_closed:
            job.state = JobState.FAILED
            job.problem = Problem("This stopped unexpectedly.", "The log says where. Try again.")
        self._advance()
