import pytest

from antiphon.core.batch import DecodeResult
from antiphon.core.chat import StopReason
from antiphon.core.errors import Fix
from antiphon.core.request import RequestState as State
from antiphon.core.request import WaitReason
from antiphon.engine import commands
from antiphon.engine.job import Job
from antiphon.engine.phrases import Phrases
from tests.support.fake_backend import expected_reply


def test_a_tab_joins_the_running_batch_at_the_next_step(fake_rig):
    rig = fake_rig()
    rig.send("a", [1] * 5, 20)
    rig.step(3)
    rig.send("b", [2] * 7, 20)
    rig.step(2)
    rows = [[(s.owner, s.prefill_tokens, s.decode_tokens) for s in t.shares] for t in rig.steps]
    assert rows[-2:] == [[("a", 0, 1), ("b", 7, 0)], [("a", 0, 1), ("b", 0, 1)]]
    assert len(rig.backend.batches) == 5


@pytest.mark.parametrize("prompt_length", [5, 200])
def test_stop_acts_within_a_step_and_leaves_other_tabs_alone(fake_rig, prompt_length):
    rig = fake_rig()
    other, stopped = rig.send("a", [1] * 5, 20), rig.send("b", [2] * prompt_length, 20)
    rig.step(2)
    assert stopped.last.state is (State.GENERATING if prompt_length == 5 else State.PREFILLING)
    rig.stop(stopped)
    rig.step()
    assert stopped.last.state is State.CANCELLED
    assert [share.owner for share in rig.steps[-1].shares] == ["a"]
    rig.settle()
    assert other.tokens == expected_reply([1] * 5, 20)
    assert "b" in rig.resident()


def test_a_hundred_tabs_work_with_eight_ids(fake_rig):
    rig = fake_rig(cells=1024, sequences=8)
    sents = [rig.send(f"tab{n}", [1 + n % 49, 1 + n // 49, 3]) for n in range(100)]
    rig.step()
    assert {(s.last.state, s.last.waiting_for) for s in sents[8:]} == {
        (State.PENDING, WaitReason.NO_SEQUENCE)
    }
    rig.settle()
    assert all(sent.tokens == expected_reply(sent.request.prompt.tokens, 4) for sent in sents)


def test_a_request_without_room_says_so_and_starts_later(fake_rig):
    rig = fake_rig()
    rig.send("a", [1] * 150, 20)
    waiting = rig.send("b", [2] * 150)
    rig.step()
    assert (waiting.last.state, waiting.last.waiting_for) == (State.PENDING, WaitReason.NO_ROOM)
    rig.settle()
    assert waiting.last.state is State.COMPLETED


def test_waiting_and_running_time_out_apart(fake_rig):
    rig = fake_rig(sequences=1)
    running = rig.send("a", [1] * 5, None, run_timeout_s=10, wait_timeout_s=1)
    waiting = rig.send("b", [2] * 5, None, wait_timeout_s=5, run_timeout_s=1)
    rig.step(6)
    rig.now = 6
    rig.step()
    assert (running.last.state, waiting.last.state) == (State.GENERATING, State.TIMED_OUT)
    rig.now = 11
    rig.step()
    assert running.last.stop_reason is StopReason.TIMED_OUT
    assert running.tokens == expected_reply([1] * 5, 7)
    assert rig.ask("a", running.all_tokens).last.stats.reused_tokens == 11


def test_a_request_that_fills_the_pool_alone_ends_with_length(fake_rig):
    rig = fake_rig()
    sent = rig.ask("a", [1] * 200, None)
    assert (sent.last.state, sent.last.stop_reason) == (State.COMPLETED, StopReason.LENGTH)
    assert len(sent.all_tokens) == 256


def test_impossible_requests_fail_with_their_cause(fake_rig):
    rig = fake_rig()
    assert rig.ask("a", [1] * 256).last.problem.fix is Fix.LARGER_POOL
    assert "another model" in str(rig.ask("a", [1, 99]).last.problem)
    assert "empty" in str(rig.ask("a", []).last.problem)
    rig.model = rig.model.with_name("other")
    assert "unloaded" in str(rig.ask("a", [1]).last.problem)


def test_a_failed_decode_fails_its_batch_and_keeps_the_rest(fake_rig):
    rig = fake_rig()
    rig.ask("idle", [3] * 20)
    rig.backend.next_results.append(DecodeResult.FAILED)
    assert rig.ask("a", [1] * 5).last.state is State.FAILED
    assert rig.ask("idle", [3] * 20).last.stats.reused_tokens == 19


@pytest.mark.injects_faults
def test_a_fault_in_a_step_ends_requests_and_the_engine_goes_on(fake_rig):
    rig = fake_rig()
    rig.backend.on_decode = lambda runs: 1 / 0
    sents = [rig.send("a", [1] * 5), rig.send("b", [2] * 5)]
    rig.settle()
    assert [sent.last.state for sent in sents] == [State.FAILED] * 2
    rig.backend.on_decode = lambda runs: None
    assert rig.ask("a", [1] * 5).tokens == expected_reply([1] * 5, 4)


def test_quitting_ends_every_request_and_frees_everything(fake_rig):
    rig = fake_rig(sequences=1)
    sents = [rig.send("a", [1] * 5, None), rig.send("b", [2] * 5)]
    rig.step(3)
    rig.post(commands.Quit())
    rig.step()
    assert [sent.last.state for sent in sents] == [State.CANCELLED] * 2
    assert rig.backend.closed == rig.backend.samplers[0].closed == 1


def test_an_ended_request_cannot_move_again(fake_rig):
    job = Job(fake_rig().send("a", [1]).request, 0, 0.0, Phrases())
    with pytest.raises(RuntimeError, match="pending to generating"):
        job.move_to(State.GENERATING, 0.0)
    job.end(StopReason.CANCELLED, 0.0)
    with pytest.raises(RuntimeError, match="cancelled to timed_out"):
        job.end(StopReason.TIMED_OUT, 0.0)
