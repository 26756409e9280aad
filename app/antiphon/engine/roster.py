"""A pool's requests: starting, pausing and ending them."""

import logging
from itertools import count

from antiphon.core.chat import StopReason
from antiphon.core.errors import AntiphonError, Problem
from antiphon.core.report import EventKind
from antiphon.core.request import Request, RequestState, WaitReason
from antiphon.engine.admission import MOST_OVERTAKINGS, protected_owners, reason_to_wait
from antiphon.engine.backend import Backend
from antiphon.engine.fitting import too_large
from antiphon.engine.job import Job
from antiphon.engine.journal import Journal
from antiphon.engine.ledger import Ledger
from antiphon.engine.phrases import Phrases
from antiphon.engine.slots import Slots

log = logging.getLogger(__name__)


class Roster:
    def __init__(self, backend: Backend, slots: Slots, ledger: Ledger, journal: Journal) -> None:
        self._journal = journal
        self._backend = backend
        self._slots = slots
        self._ledger = ledger
        self._numbers = count()
        self._phrases = Phrases()
        self._ended: list[Job] = []
        # Resuming before room was given back would only lead to the next pause.
        self._paused_since_last_end: set[Job] = set()
        self._queue_may_move = False
        # In order of rank.
        self.jobs: list[Job] = []

    @property
    def running(self) -> list[Job]:
        return [job for job in self.jobs if job.is_running]

    @property
    def protected(self) -> set[str]:
        return protected_owners(self.running, self._slots.kept_warm)

    @property
    def has_ended_jobs(self) -> bool:
        return bool(self._ended)

    def submit(self, request: Request, now: float) -> None:
        self.cancel_owner(request.owner, now)
        job = Job(request, next(self._numbers), now, self._phrases)
        self.jobs = sorted([*self.jobs, job], key=lambda job: job.rank)
        self._queue_may_move = True
        if slot := self._slots.get(job.owner):
            slot.last_used_at = now
        limit = self._backend.shape.chat_tokens
        if len(job.tokens) >= limit:
            self.end(job, StopReason.FAILED, now, too_large(len(job.tokens), limit).problem)
        elif not self._backend.knows(request.prompt.text_tokens) or job.tokens[-1] < 0:
            problem = Problem("The prompt is empty, or was made for another model.", "Send again.")
            self.end(job, StopReason.FAILED, now, problem)

    def cancel(self, request_id: str, now: float) -> None:
        for job in [job for job in self.jobs if job.request.id == request_id]:
            self.end(job, StopReason.CANCELLED, now)

    def cancel_owner(self, owner: str, now: float) -> None:
        for job in [job for job in self.jobs if job.owner == owner]:
            self.end(job, StopReason.CANCELLED, now)

    def expire(self, now: float) -> None:
        for job in [job for job in self.jobs if job.is_overdue(now)]:
            self.end(job, StopReason.TIMED_OUT, now)

    def end(self, job: Job, reason: StopReason, now: float, problem: Problem | None = None) -> None:
        """Its slot stays with the owner, as cache that anyone may evict."""
        if job.slot:
            job.slot.last_used_at, job.slot.stats = now, job.stats
        job.end(reason, now, problem)
        self.jobs.remove(job)
        self._ended.append(job)
        self.room_changed()

    def pause(self, job: Job, for_owner: str, now: float) -> None:
        if job.slot:
            self._slots.evict(job.slot, EventKind.PAUSED, for_owner)
        job.slot = job.restore = None
        job.move_to(RequestState.PAUSED, now)
        job.waiting_for = WaitReason.NO_ROOM
        self._paused_since_last_end.add(job)
        self._queue_may_move = True

    def room_changed(self) -> None:
        self._paused_since_last_end.clear()
        self._queue_may_move = True

    def admit_next(self, now: float) -> Job | None:
        """Starts the first waiting request that can start, and tells the others why not."""
        if not self._queue_may_move:
            return None
        blocked: list[Job] = []
        holding: WaitReason | None = None
        for job in [job for job in self.jobs if not job.is_running]:
            job.waiting_for = holding or self._reason_to_wait(job, now)
            if job.waiting_for is None and self._start(job, now):
                for overtaken in blocked:
                    overtaken.times_overtaken += 1
                return job
            if not job.has_ended:
                blocked.append(job)
                if job.times_overtaken >= MOST_OVERTAKINGS:
                    holding = job.waiting_for
        self._queue_may_move = False
        return None

    def take_ended(self) -> list[Job]:
        ended, self._ended = self._ended, []
        return ended

    def _reason_to_wait(self, job: Job, now: float) -> WaitReason | None:
        """A tab never waits for API requests: they are paused, if that makes it fit."""
        while running := self.running:
            if job in self._paused_since_last_end:
                return WaitReason.NO_ROOM
            reason = reason_to_wait(job, running, self._slots, self._ledger)
            if reason is None or running[-1].priority <= job.priority:
                return reason
            tabs = [other for other in running if other.priority <= job.priority]
            if among_tabs := reason_to_wait(job, tabs, self._slots, self._ledger):
                return among_tabs
            self.pause(running[-1], job.owner, now)
        return None

    def _start(self, job: Job, now: float) -> bool:
        try:
            job.sampler = job.sampler or self._backend.new_sampler(job.sampling, job.request.prompt)
        except Exception as error:
            self.end(job, StopReason.FAILED, now, problem_of(error))
            return False
        job.slot = self._slots.lease(job.owner, job.priority, self.protected, now)
        if job.state is RequestState.PAUSED:
            self._journal.note(EventKind.RESUMED, job.owner, len(job.tokens))
        job.times_overtaken = 0
        job.move_to(RequestState.PREFILLING, now)
        return True


def problem_of(error: BaseException) -> Problem:
    if isinstance(error, AntiphonError):
        return error.problem
    log.error("A request failed", exc_info=error)
    return Problem(
        "The engine failed: {reason}.", "Try again.", values={"reason": type(error).__name__}
    )
