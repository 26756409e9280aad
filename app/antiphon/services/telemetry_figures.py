"""Every figure of the moment under a fixed name, for /metrics and for exports."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import asdict, dataclass
from typing import Any

from antiphon.core.chat import StopReason
from antiphon.core.report import EventKind
from antiphon.services.pool_figures import QUEUED, RUNNING
from antiphon.services.telemetry import Telemetry
from antiphon.services.telemetry_memory import MachineUse, footprint_of, used_vram_bytes

# The name, its field and its meaning.
_OF_EACH_POOL = (
    ("kv_cells", "cells", "Cells in the pool."),
    ("kv_cells_used", "used_cells", "Cells in use, idle cache included, and shared ones once."),
    ("kv_cells_shared", "shared_cells", "Cells that several sequences hold."),
    ("kv_cells_spared", "spared_cells", "Further cells that private copies would take."),
    ("kv_allocated_bytes", "allocated_bytes", "Memory that the pool takes."),
    ("kv_used_bytes", "used_bytes", "The part of it in use."),
    ("sequence_ids", "ids", "Sequence IDs in the pool."),
    ("sequence_ids_held", "held_ids", "Sequence IDs that are leased, idle ones included."),
)
_TOTALS = (
    ("decode_steps", "steps", "Passes through a model."),
    ("decode_seconds", "decode_s", "Time spent in them."),
    ("prefilled_tokens", "prefilled_tokens", "Prompt tokens that were computed."),
    ("prompt_tokens", "prompt_tokens", "Prompt tokens of the replies that have ended."),
    ("reused_tokens", "reused_tokens", "The part of them that was found in a cache."),
    ("shared_tokens", "shared_tokens", "Tokens taken from another sequence, not computed."),
    ("restored_tokens", "restored_tokens", "Tokens read from the disk cache, not computed."),
    ("generated_tokens", "generated_tokens", "Tokens of replies."),
    ("draft_tokens", "draft_tokens", "Tokens that were guessed ahead."),
    ("accepted_draft_tokens", "accepted_tokens", "The guesses that were right."),
)
_SPREADS = (
    ("step_seconds", "step_s", "Time of a decode step, in the last half second of work."),
    ("queue_wait_seconds", "wait_s", "Time that the last requests spent waiting or paused."),
    ("request_seconds", "request_s", "Time from submission to the end of the last requests."),
)


@dataclass(frozen=True, slots=True)
class Figure:
    name: str
    meaning: str
    # By the label's value, which is "" where there is no label. None is unknown.
    values: Mapping[Any, float | None]
    label: str = ""
    only_grows: bool = False


def all_figures(telemetry: Telemetry, machine: MachineUse) -> list[Figure]:
    return [*_pools(telemetry), *_work(telemetry), *_memory(telemetry, machine)]


def _pools(telemetry: Telemetry) -> Iterator[Figure]:
    figures = telemetry.figures()
    for name, field, meaning in _OF_EACH_POOL:
        values = {model.stem: getattr(each, field) for model, each in figures.items()}
        yield Figure(name, meaning, values, "model")
    states = Counter(row.state for pool in telemetry.pools.values() for row in pool.sequences)
    live = {state: states[state] for state in (*QUEUED, *RUNNING)}
    yield Figure("requests", "Requests in the engine.", live, "state")


def _work(telemetry: Telemetry) -> Iterator[Figure]:
    totals, samples = telemetry.totals, telemetry.history.samples
    for name, field, meaning in _TOTALS:
        yield Figure(name, meaning, {"": getattr(totals, field)}, only_grows=True)
    ends = {reason: totals.ends[reason] for reason in StopReason}
    yield Figure("replies", "Replies that ended.", ends, "reason", only_grows=True)
    events = {kind: totals.events[kind] for kind in EventKind}
    yield Figure("pool_events", "Moves of cells.", events, "kind", only_grows=True)
    yield Figure("cache_hit_ratio", "Reused tokens over prompt tokens.", {"": totals.hit_rate})
    yield Figure("tokens_per_second", "Tokens generated a second, in all.", {"": telemetry.speed})
    prefill = samples[-1].prefilled_per_s if samples else 0.0
    yield Figure("prefilled_tokens_per_second", "Prompt tokens computed a second.", {"": prefill})
    for name, field, meaning in _SPREADS:
        spread = next(filter(None, (getattr(each, field) for each in reversed(samples))), None)
        quantiles = dict(zip(("0.5", "0.95"), spread or (None, None), strict=True))
        yield Figure(name, meaning, quantiles, "quantile")


def _memory(telemetry: Telemetry, machine: MachineUse) -> Iterator[Figure]:
    process = telemetry.memory
    parts = asdict(footprint_of(telemetry.models.values()))
    yield Figure("allocated_bytes", "What the models take, in RAM and VRAM.", parts, "part")
    for name, meaning, value in (
        ("window_kv_used_bytes", "The used part of window_kv.", telemetry.used_window_bytes),
        ("disk_cache_bytes", "Size of the disk cache.", telemetry.disk_bytes),
        ("process_memory_bytes", "Resident memory.", process.now),
        ("process_memory_average_bytes", "Its average since the start.", process.average),
        ("process_memory_peak_bytes", "Its peak.", process.peak()),
        ("ram_bytes", "The machine's RAM, or the container's limit.", machine.ram_bytes),
        ("ram_used_bytes", "The part of it that is not available.", machine.used_ram_bytes),
    ):
        yield Figure(name, meaning, {"": value})
    gpus = machine.gpus
    for name, meaning, values in (
        ("vram_bytes", "A GPU's memory.", {gpu.name: gpu.total_bytes for gpu in gpus}),
        ("vram_used_bytes", "The part in use.", {gpu.name: used_vram_bytes(gpu) for gpu in gpus}),
        ("gpu_busy_ratio", "A GPU's utilisation.", {gpu.name: gpu.utilisation for gpu in gpus}),
    ):
        yield Figure(name, meaning, values, "device")
