"""Works the real window at random, and fails if it grows or Qt warns.

python -m benchmarks.soak --minutes 30
"""

import argparse
import asyncio
import gc
import logging
import os
import random
import statistics
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import psutil

from antiphon.cli.application import Application
from antiphon.cli.launch import run_application
from antiphon.core.folders import Folders
from antiphon.core.model import LoadOptions
from antiphon.core.sampling import Sampling
from antiphon.core.settings import Appearance
from antiphon.ui.chat.command import Command
from antiphon.ui.chat.tab import Tab
from tests.support.models import write_tiny_model

TABS = 16
OPTIONS = LoadOptions(pool_cells=4096, threads=1)
LONGEST_BRANCH = 8
# Between the second quarter of the run and the last. The first fills caches.
MOST_GROWTH = {"MB": 25, "threads": 3, "handles": 4, "objects": 15_000}
# Said of the offscreen platform, and of a font that lacks a script that random bytes fell in.
ABOUT_THE_MACHINE = ("Qt: This plugin does not support", "Qt: OpenType support missing")
COMMANDS = "STOP REGENERATE CONTINUE FORK DELETE UNDO_DELETE SETTINGS KEEP_WARM FIND"
TEXTS = ("Hello there.", "**Bold** and `code`\n\n- a\n- b", "你好 🙂", "```py\nx = 1\n```")


class Complaints(logging.Handler):
    def __init__(self) -> None:
        super().__init__(logging.WARNING)
        self.heard = Counter()

    def emit(self, record: logging.LogRecord) -> None:
        text = self.format(record)
        is_qt = text.startswith("Qt: ") and not text.startswith(ABOUT_THE_MACHINE)
        if is_qt or record.levelno >= logging.ERROR:
            self.heard[text] += 1


class User:
    """Keeps what is open and saved about the same size, so that any growth is a leak."""

    def __init__(self, app: Application, seed: int) -> None:
        self.app, self.workspace, self.choose = app, app.window.workspace, random.Random(seed)

    async def act(self) -> None:
        window, workspace, choose = self.app.window, self.workspace, self.choose
        while len(workspace.docks) < TABS:
            makers = [workspace.factory.new_chat] * 7 + [workspace.factory.new_comparison]
            workspace.show_tab(choose.choice(makers)())
        tab = workspace.show_tab(choose.choice(workspace.tabs()))
        if len(workspace.docks) > TABS or len(tab.chat.branch) > LONGEST_BRANCH:
            await self._delete(tab)
            return
        offered = [act for name in COMMANDS.split() if (act := tab.offer().get(Command[name]))]
        actions = [
            *[lambda: self._send(tab)] * 5,
            *[choose.choice(offered)] * 4,
            lambda: tab.chat.draft.set_text(choose.choice(TEXTS)),
            lambda: workspace.arrange(choose.choice((1, 2, 4))),
            lambda: window.sidebar.search.setText(choose.choice(("", "", "hello", "你"))),
            lambda: self._delete(tab),
            lambda: self._reopen(tab),
        ]
        if choose.random() < 0.02:
            actions = [
                window.menus.dashboard.trigger,
                lambda: window.zoom(choose.choice((-1, 0, 0, 1))),
                lambda: self.app.preferences.update(appearance=choose.choice(list(Appearance))),
            ]
        if asyncio.iscoroutine(result := choose.choice(actions)()):
            await result

    def _send(self, tab: Tab) -> None:
        if not tab.busy:
            sampling = Sampling(max_tokens=self.choose.choice((4, 16, 48)))
            for chat in tab.members:
                chat.set_settings(replace(chat.settings, sampling=sampling))
            tab.send_text(self.choose.choice(TEXTS))

    async def _delete(self, tab: Tab) -> None:
        if entry := self.app.chat_list.entries.get(tab.key):
            await self.app.chat_list.delete([entry])
        self.workspace.close_key(tab.key)

    async def _reopen(self, tab: Tab) -> None:
        self.workspace.close_tab(tab)
        await self.workspace.open(tab.key)


def measure() -> dict[str, int]:
    gc.collect()
    process = psutil.Process()
    return {
        "MB": process.memory_info().rss >> 20,
        "threads": process.num_threads(),
        "handles": process.num_handles() if os.name == "nt" else process.num_fds(),
        "objects": len(gc.get_objects()),
    }


async def soak(
    app: Application, arguments: argparse.Namespace, samples: list[dict[str, int]]
) -> None:
    await app.start()
    user, started, actions = User(app, arguments.seed), time.monotonic(), 0
    for cycle in range(1, arguments.cycles + 1):
        await app.choice.use(arguments.model, OPTIONS)
        if arguments.model not in app.models.loaded:
            sys.exit(app.window.loader.notice.text())
        due, least = started + arguments.minutes * 60 * cycle / arguments.cycles, actions + 5
        while time.monotonic() < due or actions < least:
            await user.act()
            actions += 1
            await asyncio.sleep(0.1)
            if app.quit_requested.is_set():
                sys.exit("Stopped early.")
        app.chats.stop_all()
        await app.models.unload(arguments.model)
        await asyncio.sleep(0.2)
        samples.append(measure())
        figures = "".join(f"{value:9} {name}" for name, value in samples[-1].items())
        print(f"{time.monotonic() - started:6.0f} s{cycle:5} loads{actions:7} actions{figures}")


def growth(samples: list[dict[str, int]]) -> Iterator[str]:
    quarter = max(1, len(samples) // 4)
    for name, most in MOST_GROWTH.items():
        early, late = (
            statistics.median(sample[name] for sample in part)
            for part in (samples[quarter : 2 * quarter], samples[-quarter:])
        )
        print(f"{name}: {early:.0f} to {late:.0f}")
        if late - early > most:
            yield f"{name} grew by more than {most}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--minutes", type=float, default=30)
    parser.add_argument("--cycles", type=int, default=50, help="of loading and unloading")
    parser.add_argument("--model", type=Path, help="by default, a tiny one with random weights")
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    sys.stdout.reconfigure(line_buffering=True)
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    logging.getLogger("antiphon").addHandler(complaints := Complaints())
    samples = []
    with tempfile.TemporaryDirectory() as home:
        if arguments.model is None:
            arguments.model = write_tiny_model(Path(home) / "tiny.gguf", "spm")
        arguments.model = arguments.model.absolute()
        run_application(Folders.under(Path(home)), lambda app: soak(app, arguments, samples))
    failures = [*growth(samples), *(f"{n} times: {text}" for text, n in complaints.heard.items())]
    sys.exit("\n".join(failures) or None)


if __name__ == "__main__":
    main()
