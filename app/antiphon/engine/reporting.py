"""Frozen views of a pool, for other threads."""

from antiphon.core.chat import ReplyStats
from antiphon.core.model import MemoryFamily
from antiphon.core.report import CellGroup, PoolSnapshot, RequestUpdate, SequenceStats
from antiphon.core.request import Priority, RequestState
from antiphon.engine.job import Job
from antiphon.engine.pool import Pool


def take_updates(pool: Pool, now: float) -> list[RequestUpdate]:
    jobs = [*pool.roster.take_ended(), *pool.roster.jobs]
    return [update for job in jobs if (update := job.take_update(now, _prefill_left_s(pool, job)))]


def snapshot(pool: Pool, is_warming: bool) -> PoolSnapshot:
    ledger, has_cells = pool.memory.ledger, pool.memory.has_cells
    owners = {slot.id: slot.owner for slot in pool.slots}
    jobs = {job.owner: job for job in pool.roster.jobs}
    groups = tuple(
        CellGroup(frozenset(owners[holder] for holder in holders), cells)
        for holders, cells in ledger.groups().items()
        if has_cells
    )
    listed = dict.fromkeys([*(owners[holder] for holder in sorted(owners)), *jobs])
    return PoolSnapshot(
        model=pool.model,
        shape=pool.memory.shape,
        used_cells=ledger.used if has_cells else 0,
        used_window_bytes=pool.memory.used_window_bytes(),
        groups=groups,
        sequences=tuple(_stats(pool, owner, jobs.get(owner)) for owner in listed),
        disk_bytes=pool.disk.size_bytes,
        disk_keys=pool.disk.keys(),
        shared_tokens=pool.journal.shared_tokens,
        restored_tokens=pool.journal.restored_tokens,
        is_working=is_warming or bool(pool.roster.running),
    )


def _stats(pool: Pool, owner: str, job: Job | None) -> SequenceStats:
    slot, shape = pool.slots.get(owner), pool.memory.shape
    stats = job.stats if job else slot.stats if slot else ReplyStats()
    cells = own_cells = size_bytes = 0
    if slot and slot.tokens:
        if pool.memory.has_cells:
            cells, own_cells = len(slot.tokens), pool.memory.ledger.own_cells(slot.id)
        state_bytes = shape.state_bytes_per_sequence
        if shape.family is MemoryFamily.SLIDING_WINDOW and cells < shape.window:
            state_bytes = state_bytes * cells // shape.window
        size_bytes = cells * shape.bytes_per_cell + state_bytes
    return SequenceStats(
        owner=owner,
        sequence_id=slot.id if slot else None,
        state=job.state if job else None,
        waiting_for=job.waiting_for if job else None,
        own_cells=own_cells,
        shared_cells=cells - own_cells,
        size_bytes=size_bytes,
        last_used_at=slot.last_used_at if slot else job.submitted_at if job else 0.0,
        keep_warm=owner in pool.slots.kept_warm,
        tokens_per_s=stats.tokens_per_s,
        first_token_s=stats.first_token_s,
        priority=job.priority if job else slot.priority if slot else Priority.TAB,
    )


def _prefill_left_s(pool: Pool, job: Job) -> float | None:
    if job.state is not RequestState.PREFILLING or pool.decoder.pace.seconds_per_token is None:
        return None
    # Shorter prefills go first. One that this job follows is computing this job's own tokens.
    ahead = sum(
        other.gap
        for other in pool.roster.running
        if other.gap < job.gap and not (other.waiting_for or job.waiting_for)
    )
    return (job.gap + ahead) * pool.decoder.pace.seconds_per_token
