"""A row for each sequence, and for each open chat that has none."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from enum import StrEnum, auto
from pathlib import Path

from antiphon.core.report import SequenceStats
from antiphon.services.telemetry import Telemetry


class Place(StrEnum):
    POOL = auto()
    POOL_AND_DISK = auto()
    DISK = auto()
    NOWHERE = auto()


@dataclass(frozen=True, slots=True)
class SequenceRow:
    # None for a chat that is in no pool.
    model: Path | None
    stats: SequenceStats
    place: Place


def sequence_rows(telemetry: Telemetry, kept_warm: Mapping[str, bool]) -> Iterator[SequenceRow]:
    """`kept_warm` has every open chat."""
    pools, absent = telemetry.pools.values(), dict(kept_warm)
    for pool in pools:
        for stats in pool.sequences:
            absent.pop(stats.owner, None)
            place = _place(stats.size_bytes > 0, pool.is_on_disk(stats.owner))
            yield SequenceRow(pool.model, stats, place)
    for owner, keep_warm in absent.items():
        stats = SequenceStats(owner, None, None, None, 0, 0, 0, 0.0, keep_warm, None)
        if seen := telemetry.last_seen.get(owner):
            stats = replace(
                stats,
                last_used_at=seen.last_used_at,
                tokens_per_s=seen.tokens_per_s,
                first_token_s=seen.first_token_s,
            )
        yield SequenceRow(None, stats, _place(False, any(p.is_on_disk(owner) for p in pools)))


def _place(in_pool: bool, on_disk: bool) -> Place:
    if in_pool:
        return Place.POOL_AND_DISK if on_disk else Place.POOL
    return Place.DISK if on_disk else Place.NOWHERE
