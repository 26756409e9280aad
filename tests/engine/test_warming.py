from antiphon.engine import cache_file, commands
from antiphon.engine.engine import IDLE_SAVE_S


def warm(rig, owner, tokens):
    rig.post(commands.Warm(owner, rig.prompt(tokens)))


def test_a_warmed_draft_is_not_computed_again(fake_rig):
    rig = fake_rig()
    warm(rig, "a", [1] * 100)
    rig.settle()
    assert rig.ask("a", [1] * 100 + [2] * 3).last.stats.reused_tokens == 100


def test_it_yields_within_a_step_and_goes_on_afterwards(fake_rig):
    rig = fake_rig()
    warm(rig, "a", [1] * 150)
    rig.step(2)
    rig.ask("b", [2] * 5, 3)
    assert [step.shares[0].owner for step in rig.steps] == [*"aabbbaaa"]
    assert all(len(step.shares) == 1 for step in rig.steps)
    assert rig.prefilled["a"] == 150


def test_it_takes_only_free_cells_and_ids(fake_rig):
    rig = fake_rig(sequences=2)
    rig.ask("open", [2] * 200, 1)
    warm(rig, "a", [1] * 150)
    rig.settle()
    warm(rig, "b", [3] * 10)
    rig.settle()
    assert rig.resident() == {"open", "a"}
    assert (rig.prefilled["a"], rig.prefilled["b"]) == (56, 0)


def test_it_brings_a_chat_back_from_disk(fake_rig):
    rig = fake_rig()
    rig.ask("a", [1] * 100, 1)
    rig.post(commands.Release("a"))
    warm(rig, "a", [1] * 100 + [2] * 5)
    rig.settle()
    assert rig.prefilled["a"] == 105


def test_it_does_not_undo_a_reply_that_was_streaming(fake_rig):
    rig = fake_rig()
    sent = rig.send("a", [1] * 10, 30)
    rig.step(3)
    warm(rig, "a", [1] * 10 + [2] * 5)
    rig.settle()
    assert rig.pool.slots.get("a").tokens == sent.all_tokens[:-1]


def test_drafts_never_reach_the_disk_but_the_history_does(fake_rig, folders):
    rig, draft = fake_rig(sequences=2), [49] * 20
    rig.ask("a", [1] * 100, 1)
    warm(rig, "a", [1] * 100 + draft)
    rig.settle()
    rig.now += IDLE_SAVE_S
    warm(rig, "b", draft)
    rig.settle()
    rig.stop(rig.send("takes an ID", [2] * 200))
    rig.close()
    saved = [cache_file.read(path, "print").tokens for path in folders.kv_cache.iterdir()]
    assert saved == [[1] * 100]
