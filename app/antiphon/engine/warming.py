"""Prefill ahead: computing what the focused tab is likely to send, while nothing else runs."""

from antiphon.core.batch import DecodeResult
from antiphon.core.report import DecodeStep
from antiphon.core.request import Prompt
from antiphon.engine.pool import Pool
from antiphon.engine.work import Work


class Warming(Work):
    """It takes only free IDs and cells, and its slot stays as evictable as any idle one."""

    def __init__(self, owner: str, prompt: Prompt, pool: Pool) -> None:
        super().__init__(owner, prompt)
        self.pool = pool
        self.is_done = False

    def interrupt(self) -> None:
        """Real work may take the slot, so it is leased again afterwards."""
        self.slot = self.restore = None

    def step(self, now: float) -> DecodeStep | None:
        pool = self.pool
        everyone = {slot.owner for slot in pool.slots}
        if self.slot is None:
            if not pool.slots.can_lease(self.owner, everyone):
                self.is_done = True
                return None
            self.slot = pool.slots.lease(self.owner, everyone, now)
            # Saved now or never: once a draft is in it, this KV must not reach the disk.
            pool.disk.spill(self.slot)
            pool.place(self, everyone)
        else:
            pool.catch_up(self, everyone)
        if self.restore:
            return None
        plan = pool.plan([], [self] if self.gap else [], pool.memory.ledger.free)
        if plan.tokens:
            result, step = pool.decode(plan)
            if result is DecodeResult.DONE:
                return step
        self.is_done = True
        return None
