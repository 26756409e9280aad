"""The portable bundle against the native build. Run it on a quiet Linux machine, with xev:

    xvfb-run python -m benchmarks.bundle MODEL.gguf

Both are asked through `serve`, in turns, so that a drift in the machine's speed hits them alike.
"""

import argparse
import asyncio
import os
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from pathlib import Path
from statistics import median

from benchmarks.versus.api import serving
from benchmarks.versus.client import Client, Setup

LEAST_SHARE = 0.95
LATEST_WINDOW_S = 1.5
DOCUMENT = "".join(f"Ship {n} left the harbour with {n * 37} crates. " for n in range(60))
TOPICS = ("a lighthouse", "a fox", "a baker", "a comet")


async def speeds(client: Client) -> dict[str, float]:
    reading = await client.ask(1, DOCUMENT)
    alone = await client.ask(128, "Write a long story about a river.")
    together = await asyncio.gather(
        *(client.ask(96, f"Write a long story about {topic}.") for topic in TOPICS)
    )
    elapsed_s = max(answer.ended_at for answer in together) - together[0].sent_at
    return {
        "prompt, characters a second": len(DOCUMENT) / reading.first_token_s,
        "one reply, tokens a second": alone.generated / alone.streaming_s,
        "four replies, tokens a second": sum(answer.generated for answer in together) / elapsed_s,
    }


async def compare(program: Path, model: Path, rounds: int) -> None:
    commands = {"native": (sys.executable, "-m", "antiphon"), "bundle": (program,)}
    figures = defaultdict(lambda: defaultdict(list))
    for name in [*commands] * rounds:
        with tempfile.TemporaryDirectory() as home:
            async with serving((*commands[name], "serve"), Setup(model, 0, Path(home))) as client:
                await client.ask(8, "Hello")
                for figure, value in (await speeds(client)).items():
                    figures[figure][name].append(value)
    for figure, values in figures.items():
        native, bundle = (median(values[name]) for name in commands)
        share = f"{bundle / native:.0%} (target: {LEAST_SHARE:.0%})"
        print(f"{figure:32} native {native:7.0f}  bundle {bundle:7.0f}  {share}")


def seconds_to_window(program: Path) -> float:
    """Until the X server maps the window. It must have no window manager, as under Xvfb."""
    watch = ["stdbuf", "-oL", "xev", "-root", "-event", "substructure"]
    with (
        tempfile.TemporaryDirectory() as home,
        subprocess.Popen(watch, stdout=subprocess.PIPE) as events,
    ):
        started = time.perf_counter()
        with subprocess.Popen([program], env=os.environ | {"ANTIPHON_HOME": home}) as app:
            next(line for line in events.stdout if line.startswith(b"MapNotify"))
            elapsed_s = time.perf_counter() - started
            app.kill()
        events.terminate()
    return elapsed_s


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", type=Path)
    parser.add_argument("--program", type=Path, default=Path("dist/antiphon/antiphon"))
    parser.add_argument("--rounds", type=int, default=5)
    arguments = parser.parse_args()
    starts = [seconds_to_window(arguments.program) for _ in range(arguments.rounds)]
    spread = f"({min(starts):.2f} to {max(starts):.2f}, target: under {LATEST_WINDOW_S})"
    print(f"{'window, seconds':32} {median(starts):.2f} {spread}", flush=True)
    asyncio.run(compare(arguments.program, arguments.model, arguments.rounds))


if __name__ == "__main__":
    main()
