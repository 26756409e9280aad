"""Runs the contestants in turn, and prints medians and ratios as a Markdown table."""

import argparse
import asyncio
import secrets
import sys
import tempfile
from collections import defaultdict
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from statistics import median

from benchmarks.versus.api import serving
from benchmarks.versus.client import Contestant, Setup
from benchmarks.versus.scenarios import (
    MEGABYTES,
    RATE,
    SCENARIOS,
    SECONDS,
    WITH_OWN_PROCESSES,
    Figure,
    Start,
    first_answer,
)
from benchmarks.versus.shell import commanding
from benchmarks.versus.texts import Texts
from benchmarks.versus.window import showing

USUAL = ["prose", "tabs", "document", "rewrite", "paste", "stall", "restart", "typed"]
# Each way into Antiphon, and the peers that it is compared with.
RIVALS = {
    "API": ("defaults", "tuned"),
    "window": ("defaults", "tuned"),
    "ask": ("llama-completion",),
}

Results = dict[str, dict[str, list[Figure]]]


def contestants(llama_server: Path) -> dict[str, Contestant]:
    # Its default pool is the model's trained length, which eight documents can overflow.
    tuning = "-np", "8", "-kvu", "--spec-default", "-c", "16384"
    return {
        "API": partial(serving, (sys.executable, "-m", "antiphon", "serve")),
        "window": showing,
        "defaults": partial(serving, (llama_server,)),
        "tuned": partial(serving, (llama_server, *tuning)),
        "ask": partial(commanding, None),
        "llama-completion": partial(commanding, llama_server.with_stem("llama-completion")),
    }


@contextmanager
def on_empty_folder(contestant: Contestant, setup: Callable[[Path], Setup]) -> Iterator[Start]:
    with tempfile.TemporaryDirectory() as home:
        yield partial(contestant, setup(Path(home)))


async def one_round(
    contestant: Contestant, setup: Callable[[Path], Setup], names: list[str], texts: Texts
) -> AsyncIterator[Figure]:
    with on_empty_folder(contestant, setup) as start:
        async with start() as client:
            yield await first_answer(client, "new model")
        async with start() as client:
            yield await first_answer(client, "again")
            if process := client.process:
                resident = sum(each.memory_info().rss for each in (process, *process.children()))
                yield Figure("memory after the first answer", MEGABYTES, resident / 1e6)
            for name in filter(SCENARIOS.__contains__, names):
                async for figure in SCENARIOS[name](client, texts):
                    yield figure
    for name in filter(WITH_OWN_PROCESSES.__contains__, names):
        with on_empty_folder(contestant, setup) as start:
            async for figure in WITH_OWN_PROCESSES[name](start, texts):
                yield figure


def print_table(results: Results, names: list[str]) -> None:
    print("| scenario |", " | ".join(names), "| tokens cached / generated |")
    print("|---" * (len(names) + 2) + "|")
    for row, by_name in results.items():
        counts = ", ".join(
            f"{name} {median(f.cached for f in each):.0f} / {median(f.generated for f in each):.0f}"
            for name in names
            if (each := by_name[name])
        )
        print(f"| {row} |", " | ".join(cell(name, by_name) for name in names), f"| {counts} |")


def cell(name: str, by_name: dict[str, list[Figure]]) -> str:
    """The median and, for Antiphon, its lead over the best rival."""
    values = {who: median(f.value for f in each) for who, each in by_name.items() if each}
    if name not in values:
        return ""
    own, unit = values[name], by_name[name][0].unit
    # Only the tuned peer has a pool of the same size.
    names = {*RIVALS.get(name, ())} - ({"defaults"} if unit == MEGABYTES else set())
    rivals = [values[rival] for rival in names & values.keys()]
    leads = [own / rival if unit == RATE else rival / own for rival in rivals]
    return f"{own:,.{2 if unit == SECONDS else 0}f} {unit}" + (
        f", {min(leads):.2f}x" if leads else ""
    )


async def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--model", type=Path, required=True)
    add("--llama-server", type=Path, required=True, help="with llama-completion beside it")
    add("--rounds", type=int, default=3)
    add("--temperature", type=float, default=0.0)
    add("--seed", type=int, default=secrets.randbelow(10**6))
    add("--only", nargs="+", default=USUAL, choices=[*SCENARIOS, *WITH_OWN_PROCESSES])
    add("--through", nargs="+", default=["API", "window"], choices=RIVALS)
    add("--without", nargs="+", default=[], choices=["defaults", "tuned"])
    options = parser.parse_args()
    if "ask" in options.through and {"paste", "stall", *WITH_OWN_PROCESSES} & set(options.only):
        parser.error("nothing runs between commands: leave out paste, stall, restart and typed")

    known = contestants(options.llama_server)
    wanted = {name for own in options.through for name in (own, *RIVALS[own])}
    names = [name for name in known if name in wanted and name not in options.without]
    setup = partial(Setup, options.model.resolve(), options.temperature)
    results: Results = defaultdict(lambda: defaultdict(list))
    for number in range(options.rounds):
        # The order turns, so that a machine that slows down favours no one.
        first = number * len(names) // options.rounds
        for name in names[first:] + names[:first]:
            texts = Texts(options.seed + number)
            async for figure in one_round(known[name], setup, options.only, texts):
                results[figure.row][name].append(figure)
                print(f"round {number + 1}, {name}: {figure}", file=sys.stderr)
    print(f"{options.model.name}, seed {options.seed}, median of {options.rounds} rounds\n")
    print_table(results, names)


asyncio.run(main())
