"""Sends messages from tabs of the real window, and prints how their replies arrived there."""

import asyncio
import json
import os
import sys
import time
from dataclasses import asdict, replace
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING

# The child processes of a load import this module again, and must not pay for the window.
if TYPE_CHECKING:
    from antiphon.cli.application import Application
    from antiphon.ui.chat.tab import Tab
    from antiphon.ui.workspace.workspace import Workspace

_MOST_PANES = 8
_TYPING_S = 20


class Driver:
    def __init__(self, workspace: "Workspace", temperature: float) -> None:
        self._workspace = workspace
        self._temperature = temperature
        self._seeds = count()

    async def obey(
        self, number: int, max_tokens: int, texts: list[str], opening: str = "", attached: str = ""
    ) -> None:
        """`opening` is the first message of an open chat, if that one is to go on."""
        tabs = [self._tab_with(opening)] if opening else self._new_tabs(len(texts))
        for tab, text in zip(tabs, texts, strict=True):
            chosen = {"temperature": self._temperature, "seed": next(self._seeds)}
            sampling = replace(tab.chat.settings.sampling, max_tokens=max_tokens, **chosen)
            tab.chat.set_settings(replace(tab.chat.settings, sampling=sampling))
            if attached:
                await _attach_and_type(tab, attached, text)
        # Long enough to draw new panes. The texts come after it, so none is prefilled ahead.
        await asyncio.sleep(0.1 if tabs[1:] else 0)
        answers = await asyncio.gather(*map(_send, tabs, texts))
        print(json.dumps([number, answers]), flush=True)

    def _new_tabs(self, wanted: int) -> list["Tab"]:
        workspace = self._workspace
        for tab in workspace.tabs():
            if not tab.busy:
                workspace.close_tab(tab)
        tabs = [workspace.new_chat() for _ in range(wanted)]
        workspace.arrange(_MOST_PANES)
        return tabs

    def _tab_with(self, opening: str) -> "Tab":
        return next(tab for tab in self._workspace.tabs() if tab.chat.branch[0].text == opening)


async def _attach_and_type(tab: "Tab", document: str, text: str) -> None:
    from antiphon.core.chat import Attachment

    tab.chat.draft.set_attachments((Attachment("document.txt", document),))
    for typed in range(len(text)):
        tab.chat.draft.set_text(text[:typed])
        await asyncio.sleep(_TYPING_S / len(text))


async def _send(tab: "Tab", text: str) -> dict:
    from benchmarks.versus.client import Answer

    chat, answer, changed = tab.chat, Answer(time.perf_counter()), asyncio.Event()
    chat.streamed.connect(
        lambda reply: reply.text and answer.chunk_times.append(time.perf_counter())
    )
    chat.activity_changed.connect(lambda: chat.busy or changed.set())
    chat.refused.connect(sys.exit)
    tab.send_text(text)
    await changed.wait()
    answer.ended_at, answer.text = time.perf_counter(), chat.branch[-1].text
    reply = chat.branch[-1].reply
    if reply.problem:
        raise reply.problem.as_error()
    answer.generated, answer.cached = reply.stats.generated_tokens, reply.stats.reused_tokens
    return asdict(answer)


async def _take_orders(application: "Application", model: Path, temperature: float) -> None:
    from benchmarks.waiting import until

    await application.start(model)
    workspace = application.window.workspace
    await until(lambda: application.models.loaded and workspace.current)
    driver = Driver(workspace, temperature)
    async with asyncio.TaskGroup() as orders:
        while line := await asyncio.to_thread(sys.stdin.readline):
            orders.create_task(driver.obey(**json.loads(line)))


if __name__ == "__main__":
    from antiphon.cli.launch import run_application
    from antiphon.core.folders import Folders

    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # As the `antiphon` command does.
    chosen = Path(sys.argv[1]), float(sys.argv[2])
    run_application(Folders.for_user(), lambda application: _take_orders(application, *chosen))
