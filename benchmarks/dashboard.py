"""What the window and its dashboard cost the engine. Run it on a quiet machine, with a display:

    xvfb-run -s "-screen 0 1920x1080x24" python -m benchmarks.dashboard MODEL.gguf

Eight greedy replies are written four ways in turn, each time in a new process and data folder.
The full dashboard covers the panes, so it is compared with no window at all.
"""

import argparse
import asyncio
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from antiphon.cli.application import Application
from antiphon.cli.headless import Headless, run_headless
from antiphon.cli.launch import run_application
from antiphon.core.chat import ChatSettings, Message, Role
from antiphon.core.folders import Folders
from antiphon.core.model import LoadOptions
from antiphon.core.report import StepReport
from antiphon.core.request import Conversation, Request
from antiphon.core.sampling import Sampling
from antiphon.engine.commands import Submit
from antiphon.services.engine_thread import EngineThread
from benchmarks.waiting import until

TOPICS = ("bees", "glaciers", "Venice", "chess", "bread", "comets", "railways", "the violin")
PROMPTS = [f"Write a long essay on the history of {topic}." for topic in TOPICS]
SAMPLING = Sampling(temperature=0.0, repeat_penalty=1.1, max_tokens=128)
OPTIONS = LoadOptions(pool_cells=4096)
WAYS = ("headless", "closed", "column", "full")
# What is compared, with what, and the least ratio that meets the target.
RATIOS = (
    ("dashboard column against closed", "column", "closed", 0.98),
    ("full dashboard against headless", "full", "headless", 0.98),
    ("eight panes and column against headless", "column", "headless", 0.93),
)
IDLE_S = 10
IDLE_TARGET = 0.005


async def streaming(engine: EngineThread, send: Callable[[], object]) -> dict[str, float]:
    """The rate while all eight are writing, and how busy the main thread is meanwhile."""
    steps, ends, main_thread = [], [], []

    def note(report: StepReport) -> None:
        ends.extend(update for update in report.updates if update.stop_reason)
        for step in report.steps:
            if sum(share.decode_tokens for share in step.shares) == len(PROMPTS):
                steps.append(step)
                main_thread.append(time.thread_time())

    engine.reported.connect(note)
    send()
    while len(ends) < len(PROMPTS):
        await asyncio.sleep(0.25)
    seconds = steps[-1].started_at + steps[-1].duration_s - steps[0].started_at
    tokens = sum(s.decode_tokens + s.accepted_tokens for step in steps for s in step.shares)
    return {"rate": tokens / seconds, "main": (main_thread[-1] - main_thread[0]) / seconds}


async def without_window(headless: Headless, model: Path) -> dict[str, float]:
    info, requests = await headless.models.load(model, OPTIONS), []
    for text in PROMPTS:
        conversation = Conversation(ChatSettings(), (Message("1", "", None, Role.USER, text, 0),))
        prompt = headless.models.get(model).prepare(conversation)
        requests.append(Request(text, text, prompt, SAMPLING.over(info.sampling)))
    return await streaming(
        headless.engine, lambda: [headless.engine.post(Submit(each)) for each in requests]
    )


async def in_window(
    application: Application, model: Path, way: str, idle_s: int
) -> dict[str, float]:
    await application.start()
    await application.choice.use(model, OPTIONS)
    window, workspace = application.window, application.window.workspace
    while len(workspace.docks) < len(PROMPTS):
        workspace.new_chat()
    workspace.arrange(len(PROMPTS))
    for tab in workspace.tabs():
        tab.chat.set_settings(replace(tab.chat.settings, sampling=SAMPLING))
    window.dashboard.setVisible(way != "closed")
    if way == "full":
        window.views.toggle_board()
    await asyncio.sleep(0.3)
    tabs = zip(workspace.tabs(), PROMPTS, strict=True)
    figures = await streaming(application.engine, lambda: [tab.send_text(p) for tab, p in tabs])
    if idle_s:
        await until(lambda: not any(tab.busy for tab in workspace.tabs()))
        await asyncio.sleep(2)
        started = time.process_time()
        await asyncio.sleep(idle_s)
        figures["idle"] = (time.process_time() - started) / idle_s
    return figures


def run_here(model: Path, way: str, idle_s: int) -> None:
    async def headless_session(headless: Headless) -> None:
        print(json.dumps(await without_window(headless, model)))

    async def window_session(application: Application) -> None:
        print(json.dumps(await in_window(application, model, way, idle_s)))

    if way == "headless":
        run_headless(headless_session)
    else:
        run_application(Folders.for_user(), window_session)


def measure(model: Path, way: str, idle_s: int) -> dict[str, float]:
    command = [sys.executable, "-m", "benchmarks.dashboard", model, "--child", way, str(idle_s)]
    with tempfile.TemporaryDirectory() as home:
        printed = subprocess.check_output(command, env=os.environ | {"ANTIPHON_HOME": home})
    return json.loads(printed)


def show(name: str, values: Sequence[float], pattern: str, target: str = "") -> None:
    middle, low, high = (format(pick(values), pattern) for pick in (statistics.median, min, max))
    print(f"{name:44}{middle:>8}  ({low} to {high})  {target}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", type=lambda text: Path(text).absolute())
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--child", nargs=2, help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if arguments.child:
        run_here(arguments.model, arguments.child[0], int(arguments.child[1]))
        return
    results = {way: [] for way in WAYS}
    for number in range(arguments.rounds):
        for way in reversed(WAYS) if number % 2 else WAYS:
            idle_s = IDLE_S if number == 0 and way in ("column", "full") else 0
            results[way].append(measure(arguments.model, way, idle_s))
            print(f"round {number + 1}, {way}: {results[way][-1]['rate']:.1f}", file=sys.stderr)
    for way, rounds in results.items():
        show(f"{way}: tokens a second", [each["rate"] for each in rounds], ".1f")
        show("  main thread, of a core", [each["main"] for each in rounds], ".1%")
        if idle := [each["idle"] for each in rounds if "idle" in each]:
            show("  idle, of a core", idle, ".2%", f"target: under {IDLE_TARGET:.1%}")
    for name, way, base, least in RATIOS:
        pairs = zip(results[way], results[base], strict=True)
        ratios = [one["rate"] / other["rate"] for one, other in pairs]
        show(name, ratios, ".1%", f"target: at least {least:.0%}")


if __name__ == "__main__":
    main()
