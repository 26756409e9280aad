"""Whether a waiting request has room to start."""

from collections.abc import Sequence, Set

from antiphon.core.request import Priority, RequestState, WaitReason
from antiphon.engine.job import Job
from antiphon.engine.ledger import Ledger
from antiphon.engine.slots import Slots
from antiphon.engine.tokens import common_length

# Cells left for each running reply. Replies are not reserved in full: most are short, and one
# that is not can pause. A resumed one asks for more, so that it does not pause again at once.
_HEADROOM = 16
_RESUME_HEADROOM = 64
# A request that does not fit lets this many later ones pass, and then holds the queue.
MOST_OVERTAKINGS = 8


def protected_owners(running: Sequence[Job], kept_warm: Set[str]) -> set[str]:
    """Tabs that are kept warm give way only when nothing else could progress."""
    return {job.owner for job in running} | (set(kept_warm) if running else set())


def reason_to_wait(
    job: Job, running: Sequence[Job], slots: Slots, ledger: Ledger
) -> WaitReason | None:
    if not running:
        return None
    protected = protected_owners(running, slots.kept_warm) - {job.owner}
    # The last ID is for tabs.
    api_ids = sum(other.priority is Priority.API for other in (job, *running))
    if not slots.can_lease(job.owner, protected) or (
        job.priority is Priority.API and api_ids >= slots.count
    ):
        return WaitReason.NO_SEQUENCE

    warm = protected - {other.owner for other in running}
    promised = 0
    for index, other in enumerate(running):
        gap = other.gap
        promised += gap if gap <= 1 else min(gap, _new_cells(other, running[:index]))
    needed = _new_cells(job, running, [slot.tokens for slot in slots if slot.owner in warm])
    each = _RESUME_HEADROOM if job.state is RequestState.PAUSED else _HEADROOM
    spare = ledger.capacity - ledger.cells_held_by(slots.ids(protected)) - promised
    return WaitReason.NO_ROOM if needed + each * (len(running) + 1) > spare else None


def _new_cells(job: Job, others: Sequence[Job], resident: Sequence[list[int]] = ()) -> int:
    in_slots = (common_length(job.tokens, tokens) for tokens in resident)
    shared = max([0, *map(job.in_common, others), *in_slots])
    return len(job.tokens) - min(shared, job.reuse_limit)
