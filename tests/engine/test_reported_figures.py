"""What the engine reports, against llama.cpp's own count and against known answers."""

import logging
import random
import re

import pytest

from antiphon.core.report import EventKind
from antiphon.engine import commands

# One line for each search for free cells. A window cache has its own.
USED = re.compile(r"find_slot: .* used = +(\d+), .* n_swa = +0$")
USED_IN_WINDOW = re.compile(r"find_slot: .* used = +(\d+), .* n_swa = +32$")


class Counted:
    """A context that notes llama.cpp's count and the ledger's as each decode begins."""

    def __init__(self, context, caplog):
        self.context, self.caplog = context, caplog
        self.rig, self.counts, self.window_counts = None, [], []

    def __getattr__(self, name):
        return getattr(self.context, name)

    def decode(self, *arguments):
        start, ours = len(self.caplog.records), self.rig.pool.memory.ledger.used
        window_bytes = self.rig.pool.memory.used_window_bytes()
        result = self.context.decode(*arguments)
        lines = [record.getMessage() for record in self.caplog.records[start:]]
        self.counts.append((int(next(filter(None, map(USED.match, lines)))[1]), ours))
        if window_bytes is not None:
            theirs = int(next(filter(None, map(USED_IN_WINDOW.match, lines)))[1])
            self.window_counts.append((theirs, window_bytes / self.sizes.bytes_per_window_cell))
        return result


@pytest.mark.parametrize("kind", ["llama", "gemma3", "lfm2"])
def test_cell_counts_agree_with_llama_cpp_through_a_random_script(
    real_rig, tiny_model, monkeypatch, caplog, kind
):
    monkeypatch.setenv("LLAMA_KV_CACHE_DEBUG", "1")
    caplog.set_level(logging.DEBUG, "llama.cpp")
    rig = real_rig(tiny_model(kind), lambda context: Counted(context, caplog), 512, sequences=5)
    rig.backend.rig, dice, chats = rig, random.Random(7), {}
    for _ in range(90):
        owner, source = dice.choices("abcdefg", k=2)
        act = dice.choice(["send", "send", "fork", "fork", "evict", "close"])
        if act in ("evict", "close"):
            rig.post(commands.Evict(owner) if act == "evict" else commands.Release(owner))
        else:
            earlier = chats.get(source if act == "fork" else owner)
            history = earlier.all_tokens[:260] if earlier else []
            history = history[: dice.choice([len(history), dice.randint(0, len(history))])]
            tokens = history + dice.choices(range(100, 104), k=dice.randint(5, 130))
            chats[owner] = rig.send(owner, rig.prompt(tokens, [len(history)]), dice.randint(1, 6))
        rig.step(dice.choice([1, 3, 8]))
    rig.settle()
    reported = rig.snapshot
    rig.ask("probe", [999], 1)  # llama.cpp counts only when it is asked for a cell.

    theirs, ours = zip(*rig.backend.counts, strict=True)
    assert theirs == ours
    assert len(set(ours)) > 50
    assert bool(rig.backend.window_counts) == bool(reported.used_window_bytes) == (kind == "gemma3")
    for their_cells, our_cells in rig.backend.window_counts:
        assert our_cells == pytest.approx(their_cells, rel=0.02, abs=1)
    assert reported.used_cells == sum(group.cells for group in reported.groups) > 0
    kinds = {event.kind for event in rig.events}
    assert kinds >= {EventKind.SHARED, EventKind.EVICTED, EventKind.RESTORED}
    assert any(event.kind is EventKind.EVICTED and event.other for event in rig.events)


def test_tokens_not_computed_are_counted_by_where_they_came_from(fake_rig):
    rig, document = fake_rig(), [1, 2, 3, 4] * 25
    rig.ask("a", [*document, 5], 1)
    rig.ask("a", [*document, 6], 1)
    assert (rig.snapshot.shared_tokens, rig.snapshot.restored_tokens) == (0, 0)
    rig.ask("b", [*document[:30], 7], 1)
    rig.ask("b", [*document, 8], 1)
    assert (rig.snapshot.shared_tokens, rig.snapshot.restored_tokens) == (100, 0)
    for owner in "ab":
        rig.post(commands.Evict(owner))
    rig.settle()
    rig.ask("a", [*document, 9], 1)
    assert (rig.snapshot.shared_tokens, rig.snapshot.restored_tokens) == (100, 100)
    assert not rig.snapshot.is_working


def test_a_sequence_shorter_than_the_window_is_not_charged_for_all_of_it(real_rig, tiny_model):
    rig = real_rig(tiny_model("gemma3"))
    shape = rig.snapshot.shape
    for owner, cells in (("a", shape.window // 4), ("b", shape.window * 2)):
        rig.ask(owner, [ord(owner)] * cells, 1)
    windows = [
        row.size_bytes - row.own_cells * shape.bytes_per_cell for row in rig.snapshot.sequences
    ]
    assert windows == [shape.state_bytes_per_sequence // 4, shape.state_bytes_per_sequence]
