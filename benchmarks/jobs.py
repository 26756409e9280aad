"""Times the window's long jobs, and the longest that each holds up its event loop.

xvfb-run -a python -m benchmarks.jobs MODEL.gguf CHATS
"""

import asyncio
import json
import os
import sys
import tempfile
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from itertools import pairwise
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt, QTimer

from antiphon.cli.launch import run_application
from antiphon.core.folders import Folders
from antiphon.core.model import LoadOptions
from benchmarks.commands import MESSAGES_IN_A_CHAT, chatgpt_export
from benchmarks.waiting import until

# The child processes of a load import this module again, and must not pay for the window.
if TYPE_CHECKING:
    from antiphon.cli.application import Application

TICK_MS = 5


@asynccontextmanager
async def timed(name: str) -> AsyncIterator[None]:
    await asyncio.sleep(0.5)
    ticks = [time.perf_counter()]
    timer = QTimer(interval=TICK_MS, timerType=Qt.TimerType.PreciseTimer)
    timer.timeout.connect(lambda: ticks.append(time.perf_counter()))
    timer.start()
    yield
    ticks.append(time.perf_counter())
    timer.stop()
    pause_ms = max(end - start for start, end in pairwise(ticks)) * 1e3
    print(f"{name:36}{ticks[-1] - ticks[0]:6.2f} s, longest pause {pause_ms:4.0f} ms")


async def jobs(application: "Application", model: Path, export: Path, chats: int) -> None:
    await application.start()
    sidebar, size = application.window.sidebar, f"{chats * MESSAGES_IN_A_CHAT:,} messages"
    async with timed(f"import, {size}"):
        await application.archive.import_chats(export, lambda _progress: None)
        await until(lambda: len(sidebar.tree.rows) >= chats)
    async with timed(f"search, {size}"):
        sidebar.search.setText("object")
        await until(sidebar.hits.isVisible)
    async with timed(f"export, {size}"):
        target = export.with_name("all.zip")
        await application.archive.export_everything(target, lambda _progress: None)
    for name in ("load, with the model's trial run", "load, again"):
        async with timed(name):
            await application.models.load(model, LoadOptions())
        await application.models.unload(model)


def main(model: Path, chats: int) -> None:
    with tempfile.TemporaryDirectory() as home:
        os.environ["ANTIPHON_HOME"] = home
        export = Path(home) / "conversations.json"
        export.write_text(json.dumps(chatgpt_export(chats)))
        run_application(Folders.for_user(), lambda app: jobs(app, model, export, chats))


if __name__ == "__main__":
    main(Path(sys.argv[1]).absolute(), int(sys.argv[2]))
