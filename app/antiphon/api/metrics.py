"""The dashboard's figures, as Prometheus reads them."""

import asyncio
from collections.abc import Iterator
from dataclasses import dataclass

from aiohttp import web
from prometheus_client import generate_latest
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric
from prometheus_client.registry import Collector

from antiphon.services.api_parts import ApiParts
from antiphon.services.telemetry_figures import Figure, all_figures
from antiphon.services.telemetry_memory import read_machine

_CONTENT_TYPE = "text/plain; version=0.0.4; charset=utf-8"


@dataclass(eq=False)
class _Figures(Collector):
    figures: list[Figure]

    def collect(self) -> Iterator[Metric]:
        for figure in self.figures:
            kind = CounterMetricFamily if figure.only_grows else GaugeMetricFamily
            labels = [figure.label] if figure.label else []
            family = kind(f"antiphon_{figure.name}", figure.meaning, labels=labels)
            for key, value in figure.values.items():
                if value is not None:
                    family.add_metric([str(key)] if labels else [], value)
            yield family


async def metrics_response(parts: ApiParts, open_replies: int) -> web.Response:
    async def read() -> list[Figure]:
        parts.telemetry.memory.sample()
        return all_figures(parts.telemetry, machine)

    machine = await asyncio.to_thread(read_machine, bool(parts.telemetry.models))
    figures = await asyncio.wrap_future(asyncio.run_coroutine_threadsafe(read(), parts.gui_loop))
    figures.append(Figure("api_replies_open", "API replies that wait or run.", {"": open_replies}))
    body = generate_latest(_Figures(figures))
    return web.Response(body=body, headers={"Content-Type": _CONTENT_TYPE})
