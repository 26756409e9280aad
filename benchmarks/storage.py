"""Times the chat store on made-up chats: python -m benchmarks.storage"""

import argparse
import json
import random
import statistics
import tempfile
import threading
import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import accumulate
from pathlib import Path

from antiphon.core.chat import Chat, Message, Reply, ReplyStats, Role, StopReason, new_id
from antiphon.core.folders import Folders
from antiphon.core.progress import Watch
from antiphon.storage.erasure import erase
from antiphon.storage.imports.importer import import_chats
from antiphon.storage.store import ChatStore

COMMON = ["the", "of", "and", "to", "that", "this", "with", "there", "then", "thing"]
QUERIES = (
    *("the", "th", "a", "that", "that this with there", '"there there there"', "zzzzq"),
    *("的", "的是", "的是不了的是", "the 的"),
)


class Writer:
    """Words and characters as frequent as Zipf's law says. A fifth of the texts are Chinese."""

    def __init__(self) -> None:
        self.random = random.Random(1)
        letters = "eeettaaooiinnsshhrrdlcumwfgypb"
        rare = ["".join(self.random.choices(letters, k=3 + n % 7)) for n in range(30_000)]
        self.words = COMMON + rare
        self.characters = [*"的是不了", *map(chr, range(0x5000, 0x5000 + 3000))]
        self.weights = list(accumulate(1 / rank for rank in range(1, len(self.words) + 1)))

    def text(self, length: int) -> str:
        is_chinese = self.random.random() < 0.2
        units = self.characters if is_chinese else self.words
        chosen = self.random.choices(units, cum_weights=self.weights[: len(units)], k=length)
        return ("" if is_chinese else " ").join(chosen)

    def chat(self, store: ChatStore, length: int) -> Message:
        chat = Chat(new_id(), time.time(), time.time(), self.text(4))
        tokens = tuple(self.random.choices(range(49_152), k=200))
        stats = ReplyStats(500, 400, 200, 0.2, 50.0)
        reply = Reply("Model", tokens, "tokenizer", stats=stats, stop_reason=StopReason.END_OF_TURN)
        messages = []
        for place in range(length):
            parent = messages[-1].id if messages else None
            message = Message(new_id(), chat.id, parent, Role.USER, self.text(25), time.time())
            if place % 2:
                message = replace(message, role=Role.ASSISTANT, text=self.text(150), reply=reply)
            messages.append(message)
        store.save_chat(replace(chat, leaf_id=messages[-1].id), messages)
        return messages[-1]


def timed(work: Callable[..., object], *arguments: object) -> float:
    started = time.perf_counter()
    work(*arguments)
    return 1000 * (time.perf_counter() - started)


def show(name: str, times: Sequence[float]) -> None:
    print(f"{name:<44}{statistics.median(times):>10.1f}{max(times):>10.1f}", flush=True)


def measure(name: str, work: Callable[..., object], *arguments: object) -> None:
    show(name, [timed(work, *arguments) for _ in range(9)])


def saves_during(
    store: ChatStore, reply: Message, folders: Folders, work: Callable[..., object]
) -> tuple[list[float], float]:
    def run() -> None:
        with ChatStore(folders) as other:
            work(other)

    thread = threading.Thread(target=run)
    started = time.perf_counter()
    thread.start()
    times = []
    while thread.is_alive():
        times.append(timed(store.save_message, reply))
        thread.join(0.05)
    return times, time.perf_counter() - started


def write_export(path: Path, writer: Writer, conversations: int) -> None:
    def node(place: int) -> dict[str, object]:
        role = "assistant" if place % 2 else "user"
        content = {"content_type": "text", "parts": [writer.text(150 if place % 2 else 25)]}
        return {"parent": str(place - 1), "message": {"author": {"role": role}, "content": content}}

    export = [
        {"id": str(number), "mapping": {str(place): node(place) for place in range(20)}}
        for number in range(conversations)
    ]
    path.write_text(json.dumps(export))


def main(home: Path, chats: int) -> None:
    folders, writer = Folders.under(home).create(), Writer()
    with ChatStore(folders) as store:
        short = [writer.chat(store, (98_000 + n) // chats) for n in range(chats)]
        last = writer.chat(store, 2000)
        messages = store.db.value("SELECT count(*) FROM messages")
        size = (folders.data / "chats.sqlite").stat().st_size
        print(f"{chats + 1:,} chats, {messages:,} messages, {size / 2**20:.0f} MB")
        print(f"{'milliseconds':<44}{'median':>10}{'worst':>10}")
        measure("open the database", lambda: ChatStore(folders).close())
        measure("list the chats", store.summaries)
        measure("load a chat of 2,000 messages", store.load, last.chat_id)
        for query in QUERIES:
            measure(f"search {query} ({len(store.search(query))} hits)", store.search, query)
        reply = replace(last, text=writer.text(3000), reply=Reply(tokens=tuple(range(4000))))
        measure("save a streaming reply of 4,000 tokens", store.save_message, reply)

        export = home / "conversations.json"
        write_export(export, writer, 1000)
        store.delete_chats([short[0].chat_id])
        for name, work in (
            ("importing 20,000 messages", lambda other: import_chats(other, export, Watch())),
            ("erasing a chat", lambda other: erase(other.db, [short[0].chat_id], Watch())),
        ):
            times, seconds = saves_during(store, reply, folders, work)
            show(f"  while {name} ({seconds:.1f} s)", times)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--chats", type=int, default=10_000, help="that share the messages")
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch), parser.parse_args().chats)
