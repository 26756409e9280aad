"""ANTIPHON_KILLS=200 runs that many rounds, and holds each to the second that a reply may lose."""

import os
import random
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from antiphon.core.chat import StopReason
from antiphon.engine import cache_file
from antiphon.storage.store import ChatStore
from tests.faults.driving import driven, events_in
from tests.storage.imports.samples import conversation, write_json

ROUNDS = int(os.environ.get("ANTIPHON_KILLS", 3))
# A shared machine can stall a process for longer than any promise.
MOST_LOST_S = 1.0 if "ANTIPHON_KILLS" in os.environ else float("inf")


def killed_after(seconds, *arguments):
    """The time runs from when a message is sent, its reply shows and the import is under way."""
    with driven("busy", *arguments) as process, ThreadPoolExecutor(1) as reader:
        lines = []
        while not events_in(lines).keys() >= {"sent", "shown", "imported"}:
            lines.append(process.stdout.readline())
            assert lines[-1], "It ended by itself."
        rest = reader.submit(process.stdout.readlines)
        time.sleep(seconds)
        ended_by_itself = process.poll() is not None
        process.kill()
        killed_at = time.monotonic()
        process.wait()
        assert not ended_by_itself
        return events_in(lines + rest.result()), killed_at


@pytest.mark.timeout(120 + 30 * ROUNDS)
def test_a_kill_at_any_moment_loses_no_message(folders, tiny_model, gguf_hub, tmp_path):
    choose, sent, worst_s, partial_replies, imported = random.Random(1), {}, 0.0, 0, 0
    for number in range(ROUNDS):
        chats = [conversation(f"{number}-{place}") for place in range(1500)]
        export = write_json(tmp_path / "conversations.json", chats)
        events, killed_at = killed_after(choose.uniform(0.2, 2), tiny_model("spm"), export)
        fresh = {chat_id: text for _, chat_id, text in events.get("sent", ())}
        sent |= fresh
        assert not any(problem for _, problem in events.get("downloaded", ()))
        # The watcher that the privacy test relies on must see a real connection.
        assert "network" in events or "downloaded" not in events
        with ChatStore(folders) as store:
            assert store.db.value("PRAGMA integrity_check") == "ok"
            assert {key: store.require(key).messages[0].text for key in sent} == sent
            for chat_id in fresh:
                message = store.require(chat_id).messages[1]
                saved = len(message.reply.tokens)
                shown = [(at, size) for at, key, size in events["shown"] if key == message.id]
                assert message.reply.stop_reason is not None
                if lost := [at for at, size in shown if size > saved]:
                    assert message.reply.stop_reason is StopReason.INTERRUPTED
                    worst_s = max(worst_s, killed_at - lost[0])
                    partial_replies += saved > 0
            arrived = [row.id for row in store.summaries() if row.title.startswith(f"{number}-")]
            assert all(len(store.require(key).messages) == 2 for key in arrived)
            imported += len(arrived)
            with store.db.writing():  # Keeps the later rounds as quick as the first.
                store.db.run("DELETE FROM chats WHERE title GLOB '[0-9]*'")
        for path in folders.kv_cache.glob("*.kv"):
            assert cache_file.read(path, path.stem.partition("-")[2]).tokens
        for path in folders.models.rglob("small-Q8_0.gguf"):
            assert path.read_bytes() == gguf_hub.files()[path.name]
    print(
        f"{ROUNDS} kills: {len(sent)} messages sent, {imported} chats imported, "
        f"{len(gguf_hub.fetched)} downloads, {partial_replies} partial replies, "
        f"at most {worst_s:.2f} s lost"
    )
    assert sent and imported and worst_s <= MOST_LOST_S
    assert "ERROR" not in folders.log_file.read_text("utf-8")
