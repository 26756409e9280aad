"""A picture's cells are reused like any others, in every kind of memory and of position."""

import numpy as np

from antiphon.core.request import RequestState
from antiphon.engine import commands
from tests.support.conversations import reply_of, user
from tests.support.pictures import noise

CAT, DOG = noise(1), noise(2)


def after_pictures(sent):
    return max(at for at, token in enumerate(sent.request.prompt.tokens) if token < 0) + 1


def test_a_picture_survives_follow_up_regenerate_edit_and_fork(viewing):
    viewing.start()
    asked = user("What is this?", a=CAT)
    first = viewing.ask("a", asked, max_tokens=40, repeat_penalty=1.1, dry_multiplier=0.5)
    encoded = viewing.encoded
    for sent in (
        viewing.ask("a", asked, reply_of(first), user("Why?")),
        viewing.ask("fork", asked, reply_of(first), user("Where?")),
        viewing.ask("a", asked),
        viewing.ask("a", user("Who?", a=CAT)),
    ):
        assert sent.last.stats.reused_tokens >= after_pictures(first)
    assert viewing.encoded == encoded == len(first.request.prompt.tiles)


def test_two_pictures_never_match(viewing):
    viewing.start()
    cat, dog = (viewing.ask("a", user("What?", a=picture)) for picture in (CAT, DOG))
    assert not any(token < 0 for token in dog.all_tokens[: dog.last.stats.reused_tokens])
    assert np.abs(viewing.logits(cat) - viewing.logits(dog)).max() > 0.2


def test_pictures_come_in_any_turn_and_number(viewing):
    viewing.start()
    asked = user("Compare", a=CAT, b=noise(3, (40, 90)))
    first = viewing.ask("a", asked)
    viewing.ask("a", asked, reply_of(first), user("And these?", a=DOG, b=CAT))


def test_tabs_that_show_one_picture_compute_and_hold_it_once(viewing):
    rig = viewing.start().rig
    sents = [viewing.send(owner, user(f"{owner}?", a=CAT)) for owner in "abc"]
    rig.settle()
    for sent in sents:
        viewing.check(sent)
    most = sum(len(sent.all_tokens) for sent in sents) - 2 * after_pictures(sents[0])
    assert sum(rig.prefilled.values()) <= rig.snapshot.used_cells <= most
    assert viewing.encoded == len(sents[0].request.prompt.tiles)


def test_a_picture_comes_back_from_disk_after_a_restart_without_encoding(viewing):
    viewing.start()
    chats = {owner: [user(f"{owner}? " * 20, a=CAT)] for owner in "ab"}
    for owner, chat in chats.items():
        chat += reply_of(viewing.ask(owner, *chat)), user("More")
    viewing.rig.close()
    viewing.start().encoded = 0
    for owner, chat in chats.items():
        assert viewing.ask(owner, *chat).last.restored_tokens
    assert viewing.encoded == 0


def test_a_reply_stopped_at_any_step_leaves_sound_cells(viewing):
    rig = viewing.start().rig
    rig.pool.decoder.pace.chunk_tokens = lambda _streaming_rows: 11
    for steps in range(1, 8):
        asked = user("What?", a=noise(steps))
        stopped = viewing.send("a", asked)
        rig.step(steps)
        rig.stop(stopped)
        viewing.ask("b", asked)
        rig.post(commands.Evict("b"))
        viewing.ask("b", asked)
        viewing.ask("a", asked)


def test_a_tab_streams_on_while_another_takes_in_a_picture(viewing):
    rig = viewing.start().rig
    streaming = viewing.send("a", user("Sing"), max_tokens=60)
    rig.step(3)
    assert streaming.last.state is RequestState.GENERATING
    rig.steps.clear()
    looking = viewing.send("b", user("What?", a=CAT), max_tokens=1)
    rig.settle()
    viewing.check(looking)
    viewing.check(streaming)
    owners = "".join(step.shares[0].owner for step in rig.steps)
    assert "b" in owners and "bb" not in owners[: owners.rindex("a")]
