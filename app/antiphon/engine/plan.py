"""Which tokens go into the next decode. Pure: state in, a frozen plan out."""

from collections.abc import Mapping, Sequence, Set
from dataclasses import dataclass
from typing import Generic, TypeVar

from antiphon.core.batch import KERNEL_ROWS
from antiphon.engine.tokens import common_length
from antiphon.engine.work import Work

W = TypeVar("W", bound=Work)

# The shortest prefill goes first, until the oldest has been passed over for this many steps.
_OLDEST_WAITS = 3


@dataclass(frozen=True, slots=True)
class Plan(Generic[W]):
    tokens: Mapping[W, int]
    # They get no tokens, because another computes what they need next.
    followers: frozenset[W]
    # The positions at which other prompts part from each one, or are likely to.
    branches: Mapping[W, Set[int]]


def plan_step(
    streaming: Sequence[W],
    prefilling: Sequence[W],
    *,
    prefill_budget: int,
    step_number: int,
    stop_at_branches: bool,
) -> Plan[W]:
    """`prefilling` is in order of rank, and each has already taken all the KV that it can reuse.

    Memory that cannot rewind needs `stop_at_branches`, as it can only be forked or saved at
    the end of a decode.
    """
    order = sorted(prefilling, key=lambda work: (work.priority, work.gap))
    if order and prefilling[0].steps_passed_over >= _OLDEST_WAITS:
        order.remove(prefilling[0])
        order.insert(0, prefilling[0])

    stops: dict[W, set[int]] = {}
    followers = set()
    for work in order:
        for leader in stops:
            if (shared := _shared_ahead(leader, work)) > work.computed:
                stops[leader].add(shared)
                followers.add(work)
                break
        else:
            stops[work] = set(work.branch_points)

    tokens = dict.fromkeys(streaming, 1)
    budget, picture, finishes_one = prefill_budget, None, False
    for work, branches in stops.items():
        if found := work.tiles.at(work.computed):
            tile, start = found
            left = start + tile.cells - work.computed
            count = min(prefill_budget, left) if tile.is_causal else left
            if count and not picture and work.tiles.embeddings:
                picture = {work: count}
            continue
        ends = [*work.tiles.starts_after(work.computed), *(branches if stop_at_branches else ())]
        ahead = [at - work.computed for at in ends if at > work.computed]
        # A first token does not wait for a piece of a long prompt to be computed beside it.
        if finishes_one and work.gap > prefill_budget:
            continue
        most = _odd_piece_first(work.gap, budget) if 0 < budget == prefill_budget else budget
        if count := min(most, work.gap, *ahead):
            tokens[work] = count
            budget -= count
            finishes_one |= count == work.gap
    # Embeddings cannot share a call with tokens, so the two take turns.
    if picture and (step_number % 2 == 0 or not tokens):
        tokens = picture
    return Plan(tokens, frozenset(followers), stops)


def _odd_piece_first(gap: int, budget: int) -> int:
    """A short last piece would miss the fast attention kernel where depth makes that dearest."""
    piece = budget if budget % KERNEL_ROWS else KERNEL_ROWS
    return budget - -gap % piece


def _shared_ahead(leader: Work, work: Work) -> int:
    at = work.computed
    if leader.computed != at or leader.tokens[at] != work.tokens[at]:
        return 0
    return min(common_length(leader.tokens, work.tokens), work.reuse_limit)
