"""Where a share in cells costs a copy of the window, followers do not take one at every step."""

from collections.abc import Sequence

from antiphon.core.request import WaitReason
from antiphon.engine.job import Job


def hold_back(running: Sequence[Job], most_lag: int) -> set[Job]:
    """The followers that can wait. Their leaders are made to stop where their prompts part."""
    prefilling = [job for job in running if not (job.is_streaming or job.restore)]
    followers = {job for job in prefilling if job.waiting_for is WaitReason.SHARED_PREFIX}
    leaders = [job for job in prefilling if job not in followers]
    held = set()
    for job in followers:
        for leader in leaders:
            if leader.priority <= job.priority and 0 <= leader.computed - job.computed < most_lag:
                parting = min(job.in_common(leader), job.reuse_limit)
                if leader.computed < parting:
                    leader.branch_points.add(parting)
                    held.add(job)
    return held
