from dataclasses import replace

import pytest

from antiphon.core.model import MemoryFamily
from antiphon.core.sampling import USUAL_SAMPLING
from antiphon.engine import phrases as phrases_module
from antiphon.engine.drafts import Drafter
from antiphon.engine.guesser import Guesser
from antiphon.engine.phrases import Phrases
from antiphon.engine.step_costs import StepCosts
from tests.support.conversations import conversation
from tests.support.fake_backend import expected_reply


def timed(rig, seconds_for_rows):
    def take_time(runs):
        rig.now += seconds_for_rows(sum(len(run.tokens) for run in runs))

    rig.backend.on_decode = take_time
    return rig


def sizes(rig):
    return [sum(len(run.tokens) for run in batch) for batch in rig.backend.batches]


def total(rig, field):
    return sum(getattr(share, field) for step in rig.steps for share in step.shares)


def test_the_longest_match_is_followed_and_a_loop_goes_round():
    assert Guesser([1, 2, 3, 7, 9, 3, 8, 1, 2, 3], Phrases()).guess("", 2)[0] == [7, 9]
    assert Guesser([5, 1, 2, 1, 2], Phrases()).guess("", 5)[0] == [1, 2, 1, 2, 1]
    assert Guesser([1, 2, 3], Phrases()).guess("", 5) == ([], [])


def test_an_earlier_version_makes_the_same_reply_in_few_steps(fake_rig):
    rig = timed(fake_rig(drafts=True), lambda rows: 10 + rows)
    first = rig.ask("a", [1, 2, 3] * 4, 100)
    rig.steps.clear()
    again = rig.ask("a", [1, 2, 3] * 4, 100)
    assert again.tokens == first.tokens == expected_reply([1, 2, 3] * 4, 100)
    assert len(rig.steps) < 20
    assert total(rig, "accepted_tokens") + len(rig.steps) == 100
    assert rig.pool.memory.ledger.used == rig.backend.used_cells == 111


def test_guesses_that_do_not_pay_are_soon_left_out(fake_rig):
    rig = timed(fake_rig(drafts=True, cells=1024), lambda rows: 2 + 8 * rows)
    rig.ask("a", [1, 2, 3], 600)
    assert total(rig, "draft_tokens") < 15
    assert rig.now < 1.02 * 10 * 602


@pytest.mark.parametrize(("row_s", "share_of_time"), [(1, 0.75), (200, 1)])
def test_doubtful_guesses_gain_where_rows_are_cheap_and_never_lose(fake_rig, row_s, share_of_time):
    rig = timed(fake_rig(drafts=True, cells=1024), lambda rows: 100 + row_s * rows)
    # An earlier version that is right four times in five.
    flawed = [token + (at % 5 == 4) for at, token in enumerate(expected_reply([1, 2, 3], 600))]
    rig.pool.decoder.drafter.remember("".join(map(chr, flawed)))
    rig.ask("a", [1, 2, 3], 600)
    assert rig.now < share_of_time * 600 * (100 + row_s)


def test_a_group_of_rows_is_filled_where_that_is_cheaper(fake_rig):
    rig = timed(fake_rig(drafts=True, cells=1024), lambda rows: 10 * (rows // 4 * 2 + rows % 4))
    for number, owner in enumerate("abc"):
        rig.send(owner, [1 + number], 60)
    rig.step(40)
    assert sizes(rig).count(4) > 35


def test_memory_that_cannot_undo_gets_no_drafts(fake_rig):
    rig = fake_rig(drafts=True, family=MemoryFamily.HYBRID)
    for _ in range(2):
        rig.ask("a", [1, 2, 3] * 4, 40)
    assert total(rig, "draft_tokens") == 0


def test_costs_are_learned_apart_from_depth_and_despite_noise():
    costs = StepCosts()
    for step in range(200):
        rows, depth = 1 + step % 2 * 3, 100 + step // 5 % 4 * 500
        spike = 0.5 if step % 13 == 0 else 0
        costs.observe(rows, rows * depth, 0.01 + 0.005 * rows + 1e-5 * rows * depth + spike)
    ratio = costs.relative(4, 12_000) / costs.relative(1, 100)
    assert ratio == pytest.approx(0.15 / 0.016, rel=0.1)


def test_a_machine_that_slows_down_does_not_make_the_size_in_use_look_dear():
    costs = StepCosts()
    for step in range(40):
        costs.observe(1 + step % 2, 10, 0.01 * (1 + step % 2))
    for _ in range(30):
        costs.observe(1, 10, 0.03)
    assert costs.relative(2, 10) / costs.relative(1, 10) == pytest.approx(2, rel=0.1)


def test_a_size_that_was_first_tried_during_a_hiccup_is_tried_again(fake_rig):
    hiccups = [500]

    def seconds(rows):
        return hiccups.pop() if rows == 4 and hiccups else 10 * (rows // 4 * 2 + rows % 4)

    rig = timed(fake_rig(drafts=True, cells=1024), seconds)
    for number, owner in enumerate("abc"):
        rig.send(owner, [1 + number] * 2, 300)
    rig.step(200)
    assert not hiccups and sizes(rig)[-20:].count(4) > 15


def count(phrases, text):
    for end in range(len(text)):
        phrases.count_ending(text[: end + 1])


def test_what_usually_follows_beats_what_followed_last():
    phrases = Phrases()
    count(phrases, "xab yab zab wac ")
    assert phrases.likeliest_after("qa") == ("b", pytest.approx(0.55, abs=0.1))
    assert Guesser(list(b"qa"), phrases).guess("", 2)[0] == list(b"b ")
    count(phrases, "wac wac ")
    assert phrases.likeliest_after(" wa")[0] == "c"


def test_rare_phrases_are_forgotten_so_that_memory_stays_bounded(monkeypatch):
    monkeypatch.setattr(phrases_module, "_MOST_PHRASES", 200)
    phrases = Phrases()
    count(phrases, "".join(f"ab{chr(1000 + number)}" for number in range(500)))
    assert len(phrases._counts) <= 200 and len(phrases._contexts) <= 200
    assert phrases.likeliest_after("a")[0] == "b"


@pytest.mark.parametrize("kind", ["llama", "gemma3"])
@pytest.mark.parametrize("temperature", [0.0, 0.8])
def test_drafts_do_not_change_a_real_reply(real_rig, tiny_model, monkeypatch, kind, temperature):
    rig, sampling = real_rig(tiny_model(kind)), replace(USUAL_SAMPLING, temperature=temperature)
    prompt = rig.opened.prepare(conversation("Hi"))
    rig.pool.decoder.drafter = None
    plain = [rig.ask("a", prompt, 80, replace(sampling, seed=seed, top_k=2)) for seed in (1, 2)]

    rig.pool.decoder.drafter = drafter = Drafter()
    monkeypatch.setattr(drafter.costs, "relative", lambda rows, depth: 20.0 + rows)
    drafter.remember("".join(map(chr, plain[0].all_tokens)))
    # Right for a stretch, then wrong, so that drafts are both kept and undone.
    guess = Guesser.guess

    def flawed_guess(*arguments):
        tokens, chances = guess(*arguments)
        return [token + (index == 5) for index, token in enumerate(tokens)], chances

    monkeypatch.setattr(Guesser, "guess", flawed_guess)
    drafted = [rig.ask("a", prompt, 80, replace(sampling, seed=seed, top_k=2)) for seed in (1, 2)]
    assert [sent.tokens for sent in drafted] == [sent.tokens for sent in plain]
    assert 30 < total(rig, "accepted_tokens") < total(rig, "draft_tokens")
