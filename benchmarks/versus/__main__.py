"""Runs the contestants in turn, and prints medians and ratios as a Markdown table."""

import argparse
import asyncio
import secrets
import sys
import time
from collections import defaultdict
from collections.abc import AsyncIterator
from pathlib import Path
from statistics import median

from benchmarks.versus import scenarios
from benchmarks.versus.scenarios import MEGABYTES, RATE, SECONDS, Figure
from benchmarks.versus.servers import ANTIPHON, Server, contestants
from benchmarks.versus.texts import Texts

Results = dict[str, dict[str, list[Figure]]]


async def one_round(server: Server, names: list[str], seed: int) -> AsyncIterator[Figure]:
    texts, shared = Texts(seed), scenarios.ON_ONE_SERVER | scenarios.ONLY_IF_NAMED
    started_at = time.perf_counter()
    async with server.running() as (client, process):
        yield Figure("start to first answer", SECONDS, time.perf_counter() - started_at)
        resident = sum(each.memory_info().rss for each in (process, *process.children()))
        yield Figure("memory after the first answer", MEGABYTES, resident / 1e6)
        for name in filter(shared.__contains__, names):
            async for figure in shared[name](client, texts):
                yield figure
    for name in filter(scenarios.WITH_OWN_PROCESSES.__contains__, names):
        async for figure in scenarios.WITH_OWN_PROCESSES[name](server, texts):
            yield figure


def print_table(results: Results, names: list[str]) -> None:
    print("| scenario |", " | ".join(names), "| lead | tokens cached / generated |")
    print("|---" * (len(names) + 3) + "|")
    for row, by_name in results.items():
        unit = by_name[names[0]][0].unit
        values = {name: median(figure.value for figure in by_name[name]) for name in names}
        ours = values.get(ANTIPHON, 0)
        peers = [value for name, value in values.items() if name != ANTIPHON]
        leads = [ours / peer if unit == RATE else peer / ours for peer in peers if ours]
        counts = ", ".join(
            f"{median(f.cached for f in by_name[name]):.0f} / "
            f"{median(f.generated for f in by_name[name]):.0f}"
            for name in names
        )
        digits = 2 if unit == SECONDS else 0
        cells = " | ".join(f"{value:,.{digits}f} {unit}" for value in values.values())
        print(f"| {row} | {cells} | {f'{min(leads):.2f}x' if leads else ''} | {counts} |")


async def main() -> None:
    usual = [*scenarios.ON_ONE_SERVER, *scenarios.WITH_OWN_PROCESSES]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", type=Path, required=True)
    parser.add_argument("--llama-server", type=Path, required=True)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--temperature", type=float, default=0.0)
    parser.add_argument("--seed", type=int, default=secrets.randbelow(10**6))
    parser.add_argument(
        "--only", nargs="+", default=usual, choices=[*usual, *scenarios.ONLY_IF_NAMED]
    )
    parser.add_argument("--without", nargs="+", default=[], choices=[ANTIPHON, "defaults", "tuned"])
    options = parser.parse_args()

    servers = contestants(options.model.resolve(), options.llama_server, options.temperature)
    servers = [server for server in servers if server.name not in options.without]
    results: Results = defaultdict(lambda: defaultdict(list))
    for number in range(options.rounds):
        # The order turns, so that a machine that slows down favours no one.
        first = number % len(servers)
        for server in servers[first:] + servers[:first]:
            async for figure in one_round(server, options.only, options.seed + number):
                results[figure.row][server.name].append(figure)
                print(f"round {number + 1}, {server.name}: {figure}", file=sys.stderr)
    print(f"{options.model.name}, seed {options.seed}, median of {options.rounds} rounds\n")
    print_table(results, [server.name for server in servers])


asyncio.run(main())
