"""How quick the real window is. Run it on a quiet machine, with a display:

    xvfb-run -s "-screen 0 1920x1080x24" python -m benchmarks.window MODEL.gguf

Each round of each scenario has a process and a data folder of its own.
"""

from __future__ import annotations

import argparse
import asyncio
import itertools
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from benchmarks.waiting import until

# Importing the app is part of what is timed.
if TYPE_CHECKING:
    from PySide6.QtWidgets import QWidget

    from antiphon.cli.application import Application

PANES = 8
CODE_LINES = 300
MESSAGES = 2000
TICK_S = 0.005
TARGETS = {
    "window ready, ms": 1000,
    "memory before a model loads, MB": 150,
    "event-loop delay with 8 panes streaming, p99 ms": 30,
    "opening a chat of 2,000 messages, ms": 150,
}
READY, MEMORY, DELAY, OPENING = TARGETS
CODE = "".join(
    f"def f{n}(x):\n    return x * {n}\n\n"
    for n in range(CODE_LINES // 3)  # Three lines each.
)


async def painted(widget: QWidget) -> None:
    await asyncio.sleep(0)
    widget.repaint()


async def ready(application: Application, _model: Path) -> dict[str, float]:
    """From before Python starts until the first screen has been painted."""
    from antiphon.services.telemetry_memory import process_memory_bytes

    await application.start()
    while not application.window.windowHandle().isExposed():
        await asyncio.sleep(0.001)
    await painted(application.window)
    elapsed_s = time.time() - float(os.environ["BENCHMARK_STARTED_AT"])
    await asyncio.sleep(0.5)
    return {READY: elapsed_s * 1e3, MEMORY: process_memory_bytes() / 1e6}


async def streaming(application: Application, model: Path) -> dict[str, float]:
    """A grammar makes the model write the code block; the rest write prose until it is done."""
    from PySide6.QtCore import Qt, QTimer

    from antiphon.core.model import LoadOptions
    from antiphon.core.sampling import Sampling
    from antiphon.ui.chat.command import Command

    await application.start()
    await application.choice.use(model, LoadOptions(pool_cells=16_384))
    workspace = application.window.workspace
    while len(workspace.docks) < PANES:
        workspace.new_chat()
    workspace.arrange(PANES)
    coder, *writers = workspace.tabs()
    block = json.dumps(f"```python\n{CODE}```")
    coder.chat.set_settings(
        replace(coder.chat.settings, sampling=Sampling(grammar=f"root ::= {block}"))
    )
    coder.send_text("Write a hundred small functions.")

    def keep_writing() -> None:
        for number, tab in enumerate(writers):
            if not tab.chat.branch:
                tab.chat.set_settings(replace(tab.chat.settings, sampling=Sampling(max_tokens=200)))
                tab.send_text(f"Write a long story about lighthouse number {number}.")
            elif not tab.busy:
                # Follow-ups would make ever deeper chats, and ever slower steps.
                tab.offer()[Command.REGENERATE]()

    keep_writing()
    await until(lambda: all(len(tab.chat.branch) > 1 for tab in workspace.tabs()))
    ticks, steps = [], []
    application.engine.reported.connect(lambda report: steps.extend(report.steps))
    timer = QTimer(interval=round(TICK_S * 1e3), timerType=Qt.TimerType.PreciseTimer)
    timer.timeout.connect(lambda: ticks.append(time.perf_counter()))
    timer.start()
    while coder.busy:
        keep_writing()
        await asyncio.sleep(0.25)
    timer.stop()
    assert CODE in coder.chat.branch[-1].text and application.window.dashboard.isVisible()
    delays = [max(0, end - start - TICK_S) * 1e3 for start, end in itertools.pairwise(ticks)]
    tokens = sum(share.decode_tokens for step in steps for share in step.shares)
    return {
        DELAY: statistics.quantiles(delays, n=100)[98],
        "  its worst, ms": max(delays),
        "  tabs in a step, mean": tokens / len(steps),
        "  tokens a second": tokens / (ticks[-1] - ticks[0]),
    }


async def long_chat(application: Application, _model: Path) -> dict[str, float]:
    """The first chat that the window opens, from the sidebar's call until it has been painted."""
    from antiphon.core.chat import Chat, Message, Role

    await application.start()
    answer = (
        "Here is **one** way:\n\n- first\n- second\n\n```python\nprint({n})\n```\n\nAnswer {n}."
    )
    turns = [(Role.USER, "Question {n}: how would you do it?"), (Role.ASSISTANT, answer)]
    messages = [
        Message(str(n), "long", str(n - 1) if n else None, role, text.format(n=n), n)
        for n, (role, text) in zip(range(MESSAGES), itertools.cycle(turns))
    ]
    await application.archive.save_chat(
        Chat("long", 0, 0, "Long", leaf_id=messages[-1].id), messages
    )
    await asyncio.sleep(2)
    started = time.perf_counter()
    tab = await application.window.workspace.open("long")
    while f"Answer {MESSAGES - 1}." not in tab.view.transcript.shown_text():
        await asyncio.sleep(0)
    await painted(application.window)
    return {OPENING: (time.perf_counter() - started) * 1e3}


SCENARIOS = {scenario.__name__: scenario for scenario in (ready, long_chat, streaming)}


def run_here(scenario: str, model: Path) -> None:
    from antiphon.cli.launch import run_application
    from antiphon.core.folders import Folders

    async def session(application: Application) -> None:
        print(json.dumps(await SCENARIOS[scenario](application, model)))

    run_application(Folders.for_user(), session)


def run_in_child(model: Path, bytecode: str, scenario: str) -> dict[str, float]:
    with tempfile.TemporaryDirectory() as home:
        environment = os.environ | {
            "ANTIPHON_HOME": home,
            "PYTHONPYCACHEPREFIX": bytecode,
            "PYTHONDONTWRITEBYTECODE": "",
            "BENCHMARK_STARTED_AT": str(time.time()),
        }
        command = [sys.executable, "-m", "benchmarks.window", model, "--child", scenario]
        return json.loads(subprocess.check_output(command, env=environment))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", type=Path)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--only", choices=SCENARIOS, nargs="+", default=SCENARIOS)
    parser.add_argument("--child", help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if arguments.child:
        run_here(arguments.child, arguments.model)
        return
    with tempfile.TemporaryDirectory() as bytecode:
        run = partial(run_in_child, arguments.model, bytecode)
        run("long_chat")  # Compiles the bytecode, which only a first start has to do.
        for scenario in arguments.only:
            rounds = [run(scenario) for _ in range(arguments.rounds)]
            for figure in rounds[0]:
                values = [figures[figure] for figures in rounds]
                target = f"  target: under {TARGETS[figure]}" if figure in TARGETS else ""
                spread = f"({min(values):.1f} to {max(values):.1f})"
                print(f"{figure:50}{statistics.median(values):8.1f}  {spread}{target}", flush=True)


if __name__ == "__main__":
    main()
