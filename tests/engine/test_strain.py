"""Crowds, a slow disk and a lack of RAM."""

import threading

import pytest

from antiphon.core.chat import StopReason
from antiphon.core.request import Priority, WaitReason
from antiphon.core.request import RequestState as State
from antiphon.engine import cache_file, checkpoints, commands, disk_cache
from antiphon.engine.engine import IDLE_SAVE_S
from tests.support.fake_backend import expected_reply


class Counted(int):
    """A token that counts how often it is read, as a measure of work."""

    uses = 0
    __hash__ = int.__hash__

    def __eq__(self, other):
        Counted.uses += 1
        return int(self) == int(other)


def test_chats_that_fall_idle_while_the_disk_is_behind_are_saved_later(
    fake_rig, folders, monkeypatch
):
    rig, disk_free, write = fake_rig(), threading.Event(), cache_file.write
    monkeypatch.setattr(disk_cache, "_BACKLOG_BYTES", 1)
    monkeypatch.setattr(cache_file, "write", lambda *entry: disk_free.wait() and write(*entry))
    for number, owner in enumerate("abc"):
        rig.ask(owner, [1 + number] * 30)
    rig.now += IDLE_SAVE_S
    waits = [rig.engine.step() for _ in range(4)]
    disk_free.set()
    rig.step(4)
    assert waits[-1] is None
    assert len(list(folders.kv_cache.iterdir())) == 3


def test_forks_that_start_together_read_their_file_once(fake_rig, monkeypatch):
    rig, disk_free, reads, read = fake_rig(), threading.Event(), [], cache_file.read

    def slow_read(path, fingerprint):
        reads.append(path)
        disk_free.wait()
        return read(path, fingerprint)

    rig.ask("closed", [1] * 100, 1)
    rig.post(commands.Release("closed"))
    rig.step()
    monkeypatch.setattr(cache_file, "read", slow_read)
    forks = [rig.send(f"fork{n}", [1] * 100 + [2 + n]) for n in range(4)]
    rig.engine.step()
    disk_free.set()
    rig.settle()
    assert [fork.last.stats.reused_tokens for fork in forks] == [100] * 4
    assert len(reads) == 1


@pytest.mark.parametrize("failing", ["save", "read"])
def test_no_ram_for_a_saved_chat_fails_no_request(fake_rig, monkeypatch, failing):
    def no_ram(*_arguments, **_options):
        raise MemoryError

    rig = fake_rig()
    monkeypatch.setattr(rig.backend if failing == "save" else cache_file, failing, no_ram)
    rig.ask("a", [1] * 150, 1)
    assert rig.ask("b", [2] * 150).tokens == expected_reply([2] * 150, 4)
    assert rig.ask("a", [1] * 151).tokens == expected_reply([1] * 151, 4)


def test_api_requests_do_not_pause_for_a_tab_that_waits_for_another_tab(fake_rig):
    rig = fake_rig()
    rig.send("first", [1] * 130, 30)
    api = rig.send("api", [2] * 10, 20, priority=Priority.API)
    rig.step(8)
    second = rig.send("second", [3] * 130)
    rig.step()
    assert second.last.waiting_for is WaitReason.NO_ROOM
    rig.settle()
    assert State.PAUSED not in api.states


def test_a_token_far_outside_the_vocabulary_ends_its_request(fake_rig):
    sent = fake_rig().ask("a", [1, 2**31 - 1])
    assert [end.stop_reason for end in sent.ends] == [StopReason.FAILED]


def test_a_long_queue_is_not_compared_anew_whenever_it_may_move(fake_rig):
    rig, prefix, waiting = fake_rig(cells=2048, sequences=16), 300, 40
    for number in range(8 + waiting):
        rig.send(f"tab{number}", [*map(Counted, [1] * prefix), *[2 + number] * 200])
    rig.step()
    assert sum(sent.last.state is State.PENDING for sent in rig.sent.values()) == waiting
    Counted.uses = 0
    rig.pool.roster.room_changed()
    assert rig.pool.roster.admit_next(rig.now) is None
    assert Counted.uses < waiting * prefix


def test_finding_a_checkpoint_among_many_reads_the_tokens_once():
    class Read:
        times = 0

        def __index__(self):
            Read.times += 1
            return 1

    store = checkpoints.Checkpoints(1 << 20)
    for length in range(1, 200):
        store.put([1 if length in (5, 9) else 2] * length, bytearray([length]))
    assert list(store.along([Read()] * 200, 0, 200)) == [(9, b"\x09"), (5, b"\x05")]
    assert Read.times <= 200
