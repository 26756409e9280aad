import pytest

from antiphon.core.batch import DecodeResult
from antiphon.core.model import MemoryFamily
from antiphon.core.request import RequestState as State
from antiphon.core.request import WaitReason
from antiphon.engine.admission import MOST_OVERTAKINGS
from tests.support.fake_backend import expected_reply

families = pytest.mark.parametrize("family", [MemoryFamily.PLAIN, MemoryFamily.HYBRID])


def test_streaming_tabs_get_a_token_in_every_step_of_a_long_paste(fake_rig):
    rig = fake_rig(cells=4096)
    streaming = rig.send("a", [1] * 5, 200)
    rig.step()
    paste = rig.send("b", [2] * 2000)
    rig.step(40)
    assert paste.last.state is State.PREFILLING
    assert len(streaming.tokens) == 41
    assert sum(len(run.tokens) for run in rig.backend.batches[-1]) == 32


def test_a_short_prompt_overtakes_a_long_one(fake_rig):
    rig = fake_rig(cells=4096)
    paste = rig.send("a", [2] * 2000)
    rig.step(5)
    short = rig.send("b", [1] * 20)
    rig.step()
    assert short.tokens
    assert [share.owner for share in rig.steps[-1].shares] == ["b"]
    assert not paste.tokens


def test_a_stream_of_short_prompts_does_not_starve_a_long_one(fake_rig):
    rig = fake_rig(cells=4096, sequences=8)
    paste = rig.send("long", [2] * 300)
    for number in range(45):
        rig.send(f"short{number}", [3 + number] * 32, 1)
        rig.step()
    assert paste.tokens


def test_small_requests_pass_one_that_does_not_fit_but_not_for_ever(fake_rig):
    rig = fake_rig(cells=512)
    rig.send("running", [1] * 150, 150)
    large = rig.send("large", [2] * 400)
    small = [rig.send(f"small{n}", [3 + n] * 4, 1) for n in range(MOST_OVERTAKINGS + 3)]
    rig.step(30)
    assert [bool(sent.tokens) for sent in small] == [True] * MOST_OVERTAKINGS + [False] * 3
    rig.settle()
    assert large.tokens and small[-1].tokens


@pytest.mark.parametrize(("token_s", "chunk"), [(0.0007, 256), (0.01, 64), (0.04, 25), (1, 8)])
def test_chunks_are_sized_by_measured_time(fake_rig, token_s, chunk):
    rig = fake_rig(cells=4096, batch_tokens=512)

    def take_time(runs):
        rig.now += token_s * len(runs[0].tokens)

    rig.backend.on_decode = take_time
    paste = rig.send("a", [2] * 2000)
    rig.step(3)
    assert rig.steps[-1].shares[0].prefill_tokens == pytest.approx(chunk, abs=1)
    left = 2000 - paste.last.prefilled_tokens
    assert paste.last.prefill_left_s == pytest.approx(left * token_s)


@families
def test_one_prompt_sent_to_all_is_computed_once(fake_rig, family):
    rig = fake_rig(sequences=4, family=family)
    sents = [rig.send(owner, [1] * 150) for owner in "abcd"]
    rig.step()
    assert [sent.last.waiting_for for sent in sents[1:]] == [WaitReason.SHARED_PREFIX] * 3
    rig.settle()
    assert sum(rig.prefilled.values()) == 150 + 3
    assert all(sent.tokens == expected_reply([1] * 150, 4) for sent in sents)
    rows = rig.snapshot.sequences
    assert {(row.own_cells, row.shared_cells, row.size_bytes) for row in rows} == {(4, 149, 1530)}
    assert rig.snapshot.used_cells == 149 + 4 * 4


@families
def test_another_tab_takes_over_when_the_one_computing_stops(fake_rig, family):
    rig = fake_rig(family=family)
    leader, follower = rig.send("a", [1] * 150 + [2]), rig.send("b", [1] * 150 + [3])
    rig.step(2)
    rig.stop(leader)
    rig.settle()
    assert follower.tokens == expected_reply([1] * 150 + [3], 4)
    assert rig.prefilled["a"] > 0
    assert sum(rig.prefilled.values()) == 151


@families
def test_another_tab_takes_over_when_the_one_computing_pauses(fake_rig, family):
    rig = fake_rig(family=family, cap_bytes=0)
    follower, leader = rig.send("a", [1] * 150 + [2] * 9), rig.send("b", [1] * 150 + [3])
    rig.step(2)
    rig.backend.next_results.append(DecodeResult.NO_ROOM)
    rig.settle()
    assert State.PAUSED in leader.states
    assert follower.tokens and leader.tokens
    assert sum(rig.prefilled.values()) == 160


def test_a_third_question_finds_a_checkpoint_where_two_parted(fake_rig):
    rig = fake_rig(cells=1024, family=MemoryFamily.HYBRID)
    for number, owner in enumerate("abc"):
        rig.ask(owner, [1] * 100 + [2 + number] * 5)
    assert rig.prefilled["c"] == 5
