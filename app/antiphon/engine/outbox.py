"""What the engine has to tell other threads, and when it does."""

from collections.abc import Callable, Collection

from antiphon.core.report import DecodeStep, PoolEvent, RequestUpdate, StepReport
from antiphon.engine.pool import Pool
from antiphon.engine.reporting import snapshot, take_updates

# A report wakes threads that take the cores and the GIL from the next step: a tenth of the speed
# of a quick model. Text still arrives as often as a film's frames.
GATHER_S = 0.04
_SNAPSHOT_S = 0.2


class Outbox:
    def __init__(
        self, publish: Callable[[StepReport], None], clock: Callable[[], float], gather_s: float
    ) -> None:
        self._publish = publish
        self._clock = clock
        self._gather_s = gather_s
        self._events: list[PoolEvent] = []
        self._sent_at = self._snapshot_at = 0.0
        self.updates: list[RequestUpdate] = []
        self.steps: list[DecodeStep] = []

    def collect(self, pool: Pool) -> None:
        self.updates += take_updates(pool, self._clock())
        self._events += pool.journal.take()

    def may_wait(self, steps: list[DecodeStep], pools: Collection[Pool]) -> bool:
        """Only more streamed text waits: never a first token or an end."""
        return (
            bool(steps)
            and self._clock() - self._sent_at < self._gather_s
            and not any(share.prefill_tokens for step in steps for share in step.shares)
            and not any(pool.roster.has_ended_jobs for pool in pools)
        )

    def send(self, pools: Collection[Pool], warming_in: Pool | None, *, is_idle: bool) -> None:
        for pool in pools:
            self.collect(pool)
        self._sent_at = now = self._clock()
        if is_due := is_idle or now - self._snapshot_at >= _SNAPSHOT_S:
            self._snapshot_at = now
        snapshots = tuple(snapshot(pool, pool is warming_in) for pool in pools if is_due)
        report = StepReport(tuple(self.updates), tuple(self.steps), tuple(self._events), snapshots)
        self.updates, self.steps, self._events = [], [], []
        if report != StepReport():
            self._publish(report)
