"""Whatever was reused, shared or restored, the logits are those of a fresh context."""

import random

import numpy as np
import pytest

from antiphon.core.batch import Run
from antiphon.core.chat import StopReason
from antiphon.core.model import MemoryFamily
from antiphon.core.progress import Watch
from antiphon.core.request import RequestState
from antiphon.engine import commands
from antiphon.engine.memory import Memory
from antiphon.engine.pace import Pace
from antiphon.llama.context import Context
from antiphon.llama.model import Model
from tests.support.recorder import Recorder

FAMILIES = {
    "smollm2": MemoryFamily.PLAIN,
    "gemma3": MemoryFamily.SLIDING_WINDOW,
    "lfm2": MemoryFamily.HYBRID,
    "mamba": MemoryFamily.RECURRENT,
}
# Batch shape alone moves the trained model's logits, which span about 40, by a few hundredths.
TOLERANCE = {"smollm2": 0.15, "gemma3": 0.01, "lfm2": 0.005, "mamba": 0.005}


class Script:
    def __init__(self, kind, path, real_rig, closing):
        self.kind = kind
        self.rewinds = FAMILIES[kind] is MemoryFamily.PLAIN
        self.random = random.Random(7)
        self._start = lambda **options: real_rig(path, Recorder, **options)
        model = closing.enter_context(Model(path, 0, Watch()))
        self._fresh = closing.enter_context(Context(model, 2048, 1, 2))

    def start(self, **options):
        self.rig = self._start(**options)
        assert self.rig.backend.shape.family is FAMILIES[self.kind]

    def words(self, count):
        return [self.random.randrange(300, 20_000) for _ in range(count)]

    def send(self, owner, history, text, max_tokens=6):
        prompt = self.rig.prompt(history + text, [len(history), len(history + text) - 1])
        return self.rig.send(owner, prompt, max_tokens)

    def ask(self, owner, history, text, *, prefills, max_tokens=6):
        before = self.rig.prefilled[owner]
        sent = self.send(owner, history, text, max_tokens)
        self.rig.settle()
        self.check(sent)
        assert self.rig.prefilled[owner] - before == prefills
        assert sent.last.stats.reused_tokens == len(history + text) - prefills
        return sent.all_tokens

    def check(self, sent):
        tokens = sent.all_tokens[:-1]
        self._fresh.remove(0)
        for start in range(0, len(tokens), 512):
            self._fresh.decode([Run(0, start, tokens[start : start + 512], 1)])
        logits = self.rig.backend.latest[id(sent.request.prompt)]
        assert np.abs(logits - self._fresh.logits(0)).max() < TOLERANCE[self.kind], "wrong logits"


@pytest.fixture(params=FAMILIES)
def script(request, tiny_model, model_f16, real_rig, closing):
    path = model_f16 if request.param == "smollm2" else tiny_model(request.param)
    return Script(request.param, path, real_rig, closing)


def test_follow_up_regenerate_edit_and_fork_compute_only_what_is_new(script):
    script.start()
    first = script.ask("a", [], script.words(90), prefills=90, max_tokens=40)
    question = script.words(20)
    # The reply's last token was sampled, but never decoded.
    second = script.ask("a", first, question, prefills=21, max_tokens=40)
    assert script.ask("a", first, question, prefills=1, max_tokens=40) == second
    script.ask("a", first, script.words(15), prefills=15)
    script.ask("fork", first, script.words(12), prefills=12)
    script.ask("a", first[:89], script.words(5), prefills=5)


def test_tabs_that_send_at_once_compute_their_document_once(script):
    script.start()
    document = script.words(150)
    sents = [script.rig.send(owner, document + script.words(10)) for owner in "abcdef"]
    script.rig.settle()
    for sent in sents:
        script.check(sent)
    assert sum(script.rig.prefilled.values()) == 150 + 6 * 10
    if script.kind != "mamba":
        assert script.rig.snapshot.used_cells == 150 + 6 * 13


def test_evicted_chats_come_back_from_disk_and_share_again(script):
    script.start(sequences=2)
    document = script.words(100)
    chats = {"a": script.ask("a", document, script.words(40), prefills=140)}
    chats["b"] = script.ask("b", document, script.words(40), prefills=40)
    script.ask("c", [], script.words(10), prefills=10)
    script.ask("d", [], script.words(10), prefills=10)
    assert script.rig.resident() == {"c", "d"}
    questions = {owner: script.words(8) for owner in chats}
    for owner, history in chats.items():
        script.ask(owner, history, questions[owner], prefills=9, max_tokens=40)
    if script.kind != "mamba":
        assert [row.shared_cells for row in script.rig.snapshot.sequences] == [100, 100]

    script.rig.close()
    script.start(pool_cells=1024, sequences=5)
    script.ask("a", chats["a"], questions["a"], prefills=1)
    script.ask("b", chats["b"], script.words(7), prefills=7)


def test_paused_requests_resume_where_they_were(script):
    script.start(pool_cells=256)
    script.rig.pool.decoder.drafter = None  # Or one reply could end before the pool fills.
    sents = [script.send(owner, [], script.words(50), max_tokens=60) for owner in "abc"]
    script.rig.settle()
    for sent in sents:
        assert sent.last.stop_reason is StopReason.TOKEN_LIMIT
        script.check(sent)
    # Recurrent state takes no cells, so it has no cause to pause.
    assert (RequestState.PAUSED in sents[-1].states) == (script.kind != "mamba")


@pytest.mark.parametrize("script", ["gemma3"], indirect=True)
def test_forks_of_a_prefix_longer_than_the_window_pool(script):
    script.start(pool_cells=2048, sequences=6)
    assert script.rig.backend.shape.window_cells < 1000
    document = script.words(1000)
    sents = [script.send(owner, document, script.words(10), 50) for owner in "abcd"]
    script.rig.settle()
    for sent in sents:
        assert RequestState.PAUSED not in sent.states
        script.check(sent)
    assert sum(script.rig.prefilled.values()) == 1040
    script.ask("late", document, script.words(10), prefills=10)
    assert script.rig.resident() == {*"abcd", "late"}


@pytest.mark.parametrize("seed", range(2))
def test_a_random_script_on_a_small_pool(script, seed):
    script.start(pool_cells=256, sequences=3)
    rig, choose, latest = script.rig, random.Random(seed), {}
    for _ in range(16 if script.kind == "smollm2" else 60):
        owner, source = choose.choice("abcde"), choose.choice("abcde")
        history = latest[source].all_tokens[:150] if source in latest else []
        match choose.choice(["send", "send", "edit", "edit", "stop", "close", "keep", "type"]):
            case "send":
                text = script.words(choose.randint(1, 40))
                latest[owner] = script.send(owner, history, text, choose.choice([3, 40]))
            case "edit":
                kept = history[: choose.randint(0, len(history))]
                latest[owner] = script.send(owner, kept, script.words(8), 12)
            case "stop" if owner in latest:
                rig.stop(latest[owner])
            case "close":
                rig.post(commands.Release(owner))
            case "keep":
                rig.post(commands.KeepWarm(owner, choose.random() < 0.5))
            case "type":
                rig.post(commands.Warm(owner, rig.prompt(history + script.words(5))))
        rig.step(choose.choice([0, 1, 4, 25]))
    rig.settle()
    answered = [sent for sent in rig.sent.values() if sent.tokens]
    assert len(answered) >= 4
    assert all(len(sent.ends) == 1 for sent in rig.sent.values())
    for sent in answered:
        script.check(sent)


def test_a_wrong_rewind_is_caught(script):
    script.start()
    history = script.ask("a", [], script.words(40), prefills=40, max_tokens=45)[:39]
    other = script.ask("b", [], script.words(40), prefills=40)[:39]
    if script.rewinds:
        script.rig.pool.slots.get("b").tokens[:39] = history
        script.rig.post(commands.Forget("a"))
    else:
        checkpoints = script.rig.pool.memory._checkpoints
        checkpoints.put(history, checkpoints.get(other))
        script.rig.post(commands.Release("a"))
    with pytest.raises(AssertionError, match="wrong logits"):
        script.ask("a", history, script.words(3), prefills=3)


@pytest.mark.parametrize("script", ["gemma3"], indirect=True)
def test_trusting_a_window_that_is_gone_is_caught(script, monkeypatch):
    script.start(sequences=2)
    history = script.ask("a", [], script.words(1000), prefills=1000)
    monkeypatch.setattr(Memory, "_is_live", lambda *_: True)
    with pytest.raises(AssertionError, match="wrong logits"):
        script.ask("a", history[:100], script.words(3), prefills=3)


@pytest.mark.parametrize("script", ["gemma3"], indirect=True)
def test_followers_copy_a_window_only_once_for_each_window_computed(script, monkeypatch):
    script.start(pool_cells=2048, sequences=6)
    backend, copies = script.rig.backend, []
    monkeypatch.setattr(Pace, "chunk_tokens", lambda *_: backend.shape.window // 4)
    monkeypatch.setattr(
        backend, "share", lambda *ids, share=backend.share: copies.append(share(*ids))
    )
    document = script.words(10 * backend.shape.window)
    sents = [script.rig.send(owner, document + script.words(10)) for owner in "abcd"]
    script.rig.step(7)
    script.rig.stop(sents[0])
    script.rig.settle()
    for sent in sents[1:]:
        script.check(sent)
    assert sum(script.rig.prefilled.values()) == len(document) + 3 * 10
    assert len(copies) <= 3 * 12


@pytest.mark.parametrize("kind", ["llama", "gemma3", "lfm2", "mamba"])
def test_a_lone_sequence_and_a_shared_pool_take_each_others_states(real_rig, tiny_model, kind):
    pools = [real_rig(tiny_model(kind), sequences=count).backend for count in (1, 4)]
    for source, target in (pools, pools[::-1]):
        source.remove(0)
        source.decode([Run(0, 0, range(100, 200), 0)])
        assert target.restore(0, source.save(0, partial=False), partial=False)
        for pool in pools:
            pool.decode([Run(0, 100, [200], 1)])
        np.testing.assert_allclose(source.logits(0), target.logits(0), atol=1e-3)
