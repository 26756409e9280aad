"""`python -m tests.faults.driven SCRIPT ARGUMENT...`: the real command, with a user at its window.

What the user sees goes to standard output at once, as lines of JSON.
"""

import asyncio
import itertools
import json
import os
import sys
import time
from dataclasses import replace
from pathlib import Path

from antiphon.cli.application import Application
from antiphon.cli.main import main
from antiphon.core.model import LoadOptions
from antiphon.core.sampling import Sampling
from antiphon.engine.pool import Pool
from antiphon.library.orders import Order, Task
from antiphon.services import backups

OPTIONS = LoadOptions(pool_cells=1024, threads=1)
SECRET = "zebrafjord"
_NETWORK = ("connect", "bind", "sendto", "sendmsg", "getaddrinfo", "gethostbyname")


def tell(*event):
    os.write(1, json.dumps([time.monotonic(), *event]).encode() + b"\n")


async def until(condition):
    while not condition():
        await asyncio.sleep(0.005)


def send(app, text, **sampling):
    tab = app.window.workspace.new_chat()
    tab.chat.set_settings(replace(tab.chat.settings, sampling=Sampling(**sampling)))
    tab.send_text(text)
    return tab


async def busy(app, model, export):
    """Streams, saves KV, imports and downloads, all at once and until it is killed."""

    async def converse(max_tokens):
        for number in itertools.count():
            tab = send(
                app, f"Question {number} of {os.getpid()}", max_tokens=max_tokens, seed=number
            )
            chat = tab.chat
            chat.streamed.connect(lambda reply: tell("shown", reply.id, len(reply.reply.tokens)))
            await until(lambda chat=chat: not chat.draft.text)
            tell("sent", chat.id, chat.branch[0].text)
            await until(lambda chat=chat: not chat.busy)
            app.window.workspace.close_tab(tab)

    async def download():
        order, queue = Order(Task.PULL, "owner/small-GGUF", "small-Q8_0.gguf"), app.library.queue
        while True:
            queue.add(order)
            await until(lambda: not queue.jobs[order].is_active)
            tell("downloaded", str(queue.jobs[order].problem or ""))
            queue.jobs[order].result.unlink()
            await asyncio.sleep(0.1)

    async def watch_import():
        while not any(row.title[:1].isdigit() for row in await app.archive.summaries()):
            await asyncio.sleep(0.02)
        tell("imported")

    # A tiny model would end any reply before its first save.
    step = Pool.step
    Pool.step = lambda *given: time.sleep(0.01) or step(*given)
    app.window.workspace.close_others()
    await app.choice.use(Path(model), OPTIONS)
    importing = app.archive.import_chats(Path(export), lambda _progress: None)
    await asyncio.gather(converse(8), converse(400), download(), importing, watch_import())


async def private(app, model):
    """Has one chat that it keeps and one that it deletes, then quits."""
    await app.choice.use(Path(model), OPTIONS)
    for name, text in (("kept", "Something to keep"), ("deleted", f"{SECRET} " * 3)):
        tab = send(app, text, max_tokens=24, seed=len(name))
        chat = tab.chat
        await until(lambda chat=chat: chat.branch and not chat.busy)
        prompt = await app.inference.prepare(Path(model), chat.upcoming(""))
        tell(name, chat.id, list(prompt.tokens), chat.branch[-1].reply.tokens)
        app.window.workspace.close_tab(tab)
    await until(lambda: len(list(app.library.local.folders.kv_cache.glob("*.kv"))) == 2)
    await until(lambda: chat.id in app.chat_list.entries)
    await app.chat_list.delete([app.chat_list.entries[chat.id]])
    app.chat_list.end_undo()
    await app.archive.purge_chats([chat.id])
    await app.backups.back_up()
    tab = send(app, "Hello", grammar=f'root ::= "{SECRET[::-1]}" (')
    await until(lambda: not tab.chat.busy)


def _watch_network(event, arguments):
    if event.removeprefix("socket.") in _NETWORK:
        tell("network", event, repr(arguments))


if __name__ == "__main__":
    script, start = globals()[sys.argv[1]], Application.start

    async def start_with_user(app, model):
        await start(app, model)
        await script(app, *sys.argv[2:])
        app.window.close()

    backups.FIRST_LOOK_S = 24 * 3600  # One made before a deletion would rightly keep the chat.
    sys.addaudithook(_watch_network)
    Application.start = start_with_user
    sys.exit(main([]))
