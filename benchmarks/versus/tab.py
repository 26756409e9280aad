"""Sends one message from a tab of the real window, and prints what it measured as JSON."""

import asyncio
import json
import sys
import time
from dataclasses import replace
from pathlib import Path

from antiphon.cli.application import Application
from antiphon.cli.launch import run_application
from antiphon.core.chat import Attachment
from antiphon.core.folders import Folders
from benchmarks.waiting import until


async def send(
    application: Application, model: str, text: str, document: str, typing_s: float
) -> None:
    await application.start(Path(model))
    await until(lambda: application.models.loaded and application.window.workspace.current)
    chat = application.window.workspace.current.chat
    sampling = replace(chat.settings.sampling, temperature=0.0, max_tokens=32)
    chat.set_settings(replace(chat.settings, sampling=sampling))
    if document:
        chat.draft.set_attachments((Attachment("document.txt", document),))
    for typed in range(len(text) if typing_s else 0):
        chat.draft.set_text(text[:typed])
        await asyncio.sleep(typing_s / len(text))
    streamed: list[float] = []
    chat.streamed.connect(lambda reply: reply.text and streamed.append(time.perf_counter()))
    sent_at = time.perf_counter()
    application.window.workspace.current.send_text(text)
    await until(lambda: streamed and not chat.busy)
    stats = chat.branch[-1].reply.stats
    print(json.dumps([streamed[0] - sent_at, stats.reused_tokens, stats.generated_tokens]))


if __name__ == "__main__":
    orders = json.load(sys.stdin)
    run_application(Folders.for_user(), lambda application: send(application, **orders))
