"""The dashboard's figures, as Prometheus reads them."""

import asyncio
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from aiohttp import web
from prometheus_client import generate_latest
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric
from prometheus_client.registry import Collector

from antiphon.core.chat import StopReason
from antiphon.core.report import EventKind
from antiphon.core.request import RequestState
from antiphon.services.api_parts import ApiParts
from antiphon.services.pool_figures import PoolFigures
from antiphon.services.telemetry import Telemetry, process_memory_bytes

_CONTENT_TYPE = "text/plain; version=0.0.4; charset=utf-8"
# The metric, its field and its meaning.
_OF_EACH_POOL = (
    ("kv_cells", "cells", "Cells in the pool."),
    ("kv_cells_used", "used_cells", "Cells in use, idle cache included, and shared ones once."),
    ("kv_cells_shared", "shared_cells", "Cells that several sequences hold."),
    ("kv_allocated_bytes", "allocated_bytes", "Memory that the pool takes."),
    ("kv_used_bytes", "used_bytes", "The part of it in use."),
    ("sequence_ids", "ids", "Sequence IDs in the pool."),
    ("sequence_ids_held", "held_ids", "Sequence IDs that are leased, idle ones included."),
)
_TOTALS = (
    ("decode_steps", "steps", "Passes through a model."),
    ("decode_seconds", "decode_s", "Time spent in them."),
    ("prefilled_tokens", "prefilled_tokens", "Prompt tokens that were computed."),
    ("reused_tokens", "reused_tokens", "Prompt tokens that were found in a cache."),
    ("generated_tokens", "generated_tokens", "Tokens of replies."),
)
_LIVE_STATES = (
    RequestState.PENDING,
    RequestState.PREFILLING,
    RequestState.GENERATING,
    RequestState.PAUSED,
)


@dataclass(eq=False)
class _Figures(Collector):
    telemetry: Telemetry
    open_replies: int

    def collect(self) -> Iterator[Metric]:
        pools, totals = self.telemetry.pools.values(), self.telemetry.totals
        figures = {pool.model.stem: PoolFigures.of(pool) for pool in pools}
        for name, field, meaning in _OF_EACH_POOL:
            values = {model: getattr(each, field) for model, each in figures.items()}
            yield _labelled(GaugeMetricFamily, name, meaning, "model", values)
        for name, field, meaning in _TOTALS:
            yield CounterMetricFamily(f"antiphon_{name}", meaning, getattr(totals, field))
        states = Counter(sequence.state for pool in pools for sequence in pool.sequences)
        live = {state: states[state] for state in _LIVE_STATES}
        yield _labelled(GaugeMetricFamily, "requests", "Requests in the engine.", "state", live)
        ends = {reason: totals.ends[reason] for reason in StopReason}
        yield _labelled(CounterMetricFamily, "replies", "Replies that ended.", "reason", ends)
        events = {kind: totals.events[kind] for kind in EventKind}
        yield _labelled(CounterMetricFamily, "pool_events", "Moves of cells.", "kind", events)
        disk_bytes = max((pool.disk_bytes for pool in pools), default=0)
        for name, meaning, value in (
            ("tokens_per_second", "Tokens generated a second, in all.", self.telemetry.speed),
            ("disk_cache_bytes", "Size of the disk cache.", disk_bytes),
            ("process_memory_bytes", "Resident memory.", process_memory_bytes()),
            ("api_replies_open", "API replies that wait or run.", self.open_replies),
        ):
            yield GaugeMetricFamily(f"antiphon_{name}", meaning, value)


def _labelled(
    kind: type[GaugeMetricFamily | CounterMetricFamily],
    name: str,
    meaning: str,
    label: str,
    values: Mapping[Any, float],
) -> Metric:
    family = kind(f"antiphon_{name}", meaning, labels=[label])
    for key, value in values.items():
        family.add_metric([str(key)], value)
    return family


async def metrics_response(parts: ApiParts, open_replies: int) -> web.Response:
    async def read() -> bytes:
        return generate_latest(_Figures(parts.telemetry, open_replies))

    body = await asyncio.wrap_future(asyncio.run_coroutine_threadsafe(read(), parts.gui_loop))
    return web.Response(body=body, headers={"Content-Type": _CONTENT_TYPE})
