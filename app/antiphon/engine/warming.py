"""Prefill ahead: computing what the focused tab is likely to send, while nothing else runs."""

from antiphon.core.batch import DecodeResult
from antiphon.core.report import DecodeStep
from antiphon.core.request import Priority, Prompt
from antiphon.engine.pool import Pool
from antiphon.engine.work import Work


class Warming(Work):
    """It takes no ID or cell from a tab, and its slot stays as evictable as any idle one."""

    def __init__(self, owner: str, prompt: Prompt, pool: Pool) -> None:
        super().__init__(owner, prompt)
        self.pool = pool
        self.is_done = False

    def interrupt(self) -> None:
        """Real work may take the slot, so it is leased again afterwards."""
        self.slot = self.restore = None

    def step(self, now: float) -> DecodeStep | None:
        pool = self.pool
        tabs = {self.owner} | {slot.owner for slot in pool.slots if slot.priority is Priority.TAB}
        if self.slot is None:
            if not pool.slots.can_lease(self.owner, tabs):
                self.is_done = True
                return None
            self.slot = pool.slots.lease(self.owner, self.priority, tabs, now)
            # Saved now or never: once a draft is in it, this KV must not reach the disk.
            pool.disk.spill(self.slot)
            pool.place(self, tabs)
        else:
            pool.catch_up(self, tabs)
        if self.restore:
            return None
        while pool.memory.ledger.free < self.gap and pool.slots.evict_one(tabs, self.owner):
            pass
        plan = pool.decoder.plan([], [self] if self.gap else [], pool.memory.ledger.free)
        if (
            not plan.tokens
            and self.tiles.encoding
            and not self.tiles.error
            and pool.memory.ledger.free
        ):
            return None
        if 0 < sum(plan.tokens.values()) <= pool.memory.ledger.free:
            result, step = pool.decoder.decode(plan, {})
            if result is DecodeResult.DONE:
                return step
        self.is_done = True
        return None
