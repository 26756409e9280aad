"""The dashboard's figures, as Prometheus reads them."""

import asyncio
from collections.abc import Callable, Iterator

from aiohttp import web
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4, generate_latest
from prometheus_client.core import GaugeMetricFamily, Metric
from prometheus_client.registry import Collector

from antiphon.core.report import PoolSnapshot
from antiphon.services.api_parts import ApiParts
from antiphon.services.telemetry import Telemetry, process_memory_bytes

_OF_EACH_POOL: dict[str, tuple[str, Callable[[PoolSnapshot], float]]] = {
    "kv_cells_used": ("Cells in use, shared ones once.", lambda pool: pool.used_cells),
    "kv_allocated_bytes": ("Size of the pool.", lambda p: p.shape.cells * p.shape.bytes_per_cell),
}


class _Figures(Collector):
    def __init__(self, telemetry: Telemetry, queued: int) -> None:
        self._telemetry, self._queued = telemetry, queued

    def collect(self) -> Iterator[Metric]:
        for name, (meaning, figure) in _OF_EACH_POOL.items():
            family = GaugeMetricFamily(f"antiphon_{name}", meaning, labels=["model"])
            for pool in self._telemetry.pools.values():
                family.add_metric([pool.model.stem], figure(pool))
            yield family
        yield GaugeMetricFamily("antiphon_process_memory_bytes", "", process_memory_bytes())


async def metrics_response(parts: ApiParts, queued: int) -> web.Response:
    async def read() -> bytes:
        return generate_latest(_Figures(parts.telemetry, queued))

    body = await asyncio.wrap_future(asyncio.run_coroutine_threadsafe(read(), parts.gui_loop))
    return web.Response(body=body, headers={"Content-Type": CONTENT_TYPE_PLAIN_0_0_4})
