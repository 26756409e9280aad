import os
import random
import threading

import pytest

from antiphon.core.model import MemoryFamily
from antiphon.engine import cache_file, commands
from antiphon.engine.engine import IDLE_SAVE_S
from tests.support.fake_backend import expected_reply

CHAT = [1, 2, 3, 4] * 20


def reused_after_restart(fake_rig, **options):
    sent = fake_rig(**options).ask("a", [*CHAT, 5])
    assert sent.tokens == expected_reply([*CHAT, 5], 4)
    return sent.last.stats.reused_tokens


def closed_chat(fake_rig, folders, **options):
    rig = fake_rig(**options)
    rig.ask("a", CHAT, 1)
    rig.post(commands.Release("a"))
    rig.step()
    return next(folders.kv_cache.iterdir())


@pytest.mark.parametrize("occasion", ["evicted", "closed", "idle", "quit"])
def test_a_chat_resumes_in_a_new_process(fake_rig, occasion):
    rig = fake_rig()
    rig.ask("a", CHAT, 1)
    assert reused_after_restart(fake_rig) == 0
    match occasion:
        case "evicted":
            rig.ask("b", [9] * 200)
        case "closed":
            rig.post(commands.Release("a"))
        case "idle":
            assert rig.step() == IDLE_SAVE_S
            rig.now += IDLE_SAVE_S
        case "quit":
            rig.post(commands.Quit())
    rig.step()
    assert reused_after_restart(fake_rig) == 80


def test_an_entry_of_another_model_or_layout_is_a_miss_even_if_renamed(fake_rig, folders):
    path = closed_chat(fake_rig, folders)
    path.rename(path.with_name(path.name.replace("print", "other")))
    assert reused_after_restart(fake_rig, fingerprint="other") == 0


def test_any_damage_is_a_silent_miss(fake_rig, folders):
    path = closed_chat(fake_rig, folders)
    whole, choose = path.read_bytes(), random.Random(1)
    for at in [*range(16), *choose.sample(range(len(whole)), 30)]:
        flipped = whole[:at] + bytes([whole[at] ^ 0x41]) + whole[at + 1 :]
        for damaged in (flipped, whole[:at]):
            path.write_bytes(damaged)
            assert reused_after_restart(fake_rig) == 0
    path.write_bytes(whole)
    assert reused_after_restart(fake_rig) == 80


def test_the_cap_keeps_the_newest_entries(fake_rig, folders):
    oldest = closed_chat(fake_rig, folders)
    os.utime(oldest, (1, 1))  # Files written within one tick of the clock have the same time.
    rig = fake_rig(cap_bytes=2 * oldest.stat().st_size)
    for number, owner in enumerate("bc"):
        rig.ask(owner, [10 + number] * 80, 1)
        rig.post(commands.Release(owner))
        rig.step()
    assert len(list(folders.kv_cache.iterdir())) == 2
    assert reused_after_restart(fake_rig) == 0
    rig.cache.set_cap(0)
    rig.step()
    assert not list(folders.kv_cache.iterdir())


def test_deleting_a_chat_deletes_its_entries_and_cancels_its_writes(fake_rig, folders, monkeypatch):
    closed_chat(fake_rig, folders, fingerprint="unloaded")
    rig, disk_free, written, write = fake_rig(), threading.Event(), [], cache_file.write

    def slow_write(path, saved, fingerprint):
        written.append((saved.tokens[0], threading.current_thread()))
        disk_free.wait()
        write(path, saved, fingerprint)

    monkeypatch.setattr(cache_file, "write", slow_write)
    rig.ask("b", [9] * 30)
    rig.ask("a", CHAT)
    for command in (commands.Release("b"), commands.Release("a"), *map(commands.Forget, "ab")):
        rig.post(command)
    rig.engine.step()
    disk_free.set()
    rig.step()
    assert not list(folders.kv_cache.iterdir())
    assert all(first == 9 and thread is not threading.current_thread() for first, thread in written)


def test_a_failed_write_leaves_the_old_entry_whole(fake_rig, folders, monkeypatch):
    path = closed_chat(fake_rig, folders)

    def full_disk(descriptor):
        raise OSError("No space left on device")

    monkeypatch.setattr("os.fsync", full_disk)
    closed_chat(fake_rig, folders)
    assert list(folders.kv_cache.iterdir()) == [path]
    assert reused_after_restart(fake_rig) == 80


def test_a_request_can_be_kept_off_the_disk(fake_rig, folders):
    rig = fake_rig()
    rig.ask("api", CHAT, may_reach_disk=False)
    rig.post(commands.Quit())
    rig.step()
    assert not list(folders.kv_cache.iterdir())


def test_where_a_restore_would_not_fit_the_resident_part_is_shared(fake_rig):
    rig = fake_rig()
    rig.ask("a", [1] * 140 + [2] * 30, 1)
    rig.ask("b", [1] * 140 + [3] * 30, 1)
    rig.post(commands.Release("a"))
    assert rig.ask("a", [1] * 140 + [2] * 31).last.stats.reused_tokens == 140
    assert rig.resident() == {"a", "b"}


def test_a_fork_of_a_closed_chat_starts_from_its_checkpoint(fake_rig):
    rig = fake_rig(family=MemoryFamily.HYBRID)
    rig.ask("a", rig.prompt(CHAT, [60]))
    rig.close()
    fork = fake_rig(family=MemoryFamily.HYBRID).ask("fork", [*CHAT[:70], 9])
    assert fork.last.stats.reused_tokens == 60
    assert fork.tokens == expected_reply([*CHAT[:70], 9], 4)


def test_many_questions_of_one_document_do_not_push_out_other_chats(fake_rig, folders):
    rig, document = fake_rig(cap_bytes=20_000), [7, 8] * 100

    def ask_and_close(owner, tokens):
        sent = rig.ask(owner, tokens, 1)
        rig.post(commands.Release(owner))
        rig.step()
        return sent.last.stats.reused_tokens

    ask_and_close("a", CHAT)
    reused = [ask_and_close(f"question {n}", [*document, n]) for n in range(10, 40)]
    assert reused == [0, *[200] * 29]
    assert len(list(folders.kv_cache.iterdir())) == 3
    assert reused_after_restart(fake_rig) == 80

    # A chat that has a file keeps it up to date, and one that goes its own way gets one.
    for owner, tokens in (
        ("question 10", [*document, *[10] * 9]),
        ("long", [*document, *[9] * 30]),
    ):
        ask_and_close(owner, tokens)
        assert ask_and_close(owner, [*tokens, 5]) == len(tokens)
