from dataclasses import replace

import pytest

from antiphon.core.model import MemoryFamily
from antiphon.core.sampling import USUAL_SAMPLING
from antiphon.engine.drafts import Drafter, Guesser
from antiphon.engine.step_costs import StepCosts
from tests.support.conversations import conversation
from tests.support.fake_backend import expected_reply


def timed(rig, seconds_for_rows):
    def take_time(runs):
        rig.now += seconds_for_rows(sum(len(run.tokens) for run in runs))

    rig.backend.on_decode = take_time
    return rig


def total(rig, field):
    return sum(getattr(share, field) for step in rig.steps for share in step.shares)


def test_the_longest_match_is_followed_and_a_loop_goes_round():
    assert Guesser.of([1, 2, 3, 7, 9, 3, 8, 1, 2, 3]).guess("", 2)[0] == [7, 9]
    assert Guesser.of([5, 1, 2, 1, 2]).guess("", 5)[0] == [1, 2, 1, 2, 1]
    assert Guesser.of([1, 2, 3]).guess("", 5) == ([], [])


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


def test_rows_that_cost_little_are_found_and_used(fake_rig):
    rig = timed(fake_rig(drafts=True, cells=1024), lambda rows: 100 + rows)
    rig.ask("a", [1, 2, 3], 600)
    assert all(step.shares[0].draft_tokens for step in rig.steps[-50:-1])


def test_a_group_of_rows_is_filled_where_that_is_cheaper(fake_rig):
    rig = timed(fake_rig(drafts=True, cells=1024), lambda rows: 10 * (rows // 4 * 2 + rows % 4))
    for number, owner in enumerate("abc"):
        rig.send(owner, [1 + number], 60)
    rig.step(40)
    assert sum(len(run.tokens) for run in rig.backend.batches[-1]) == 4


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
    assert costs.seconds(4, 12_000) == pytest.approx(0.03 + 0.12, rel=0.05)


@pytest.mark.parametrize("kind", ["llama", "gemma3"])
@pytest.mark.parametrize("temperature", [0.0, 0.8])
def test_drafts_do_not_change_a_real_reply(real_rig, tiny_model, monkeypatch, kind, temperature):
    rig, sampling = real_rig(tiny_model(kind)), replace(USUAL_SAMPLING, temperature=temperature)
    prompt = rig.opened.prepare(conversation("Hi"))
    rig.pool.decoder.drafter = None
    plain = [rig.ask("a", prompt, 80, replace(sampling, seed=seed, top_k=2)) for seed in (1, 2)]

    rig.pool.decoder.drafter = drafter = Drafter()
    monkeypatch.setattr(drafter.costs, "seconds", lambda rows, depth: 20.0 + rows)
    # Right for a stretch, then wrong, so that drafts are both kept and undone.
    flawed = [token + (index % 9 == 8) for index, token in enumerate(plain[0].all_tokens)]
    drafter.remember(Guesser("".join(map(chr, flawed)), 0))
    drafted = [rig.ask("a", prompt, 80, replace(sampling, seed=seed, top_k=2)) for seed in (1, 2)]
    assert [sent.tokens for sent in drafted] == [sent.tokens for sent in plain]
    assert 30 < total(rig, "accepted_tokens") < total(rig, "draft_tokens")
