"""Prefill takes long steps while nothing else waits, and another thread can cut one short."""

import logging

import numpy as np
import pytest

from antiphon.core.batch import DecodeResult, Run
from antiphon.core.chat import StopReason
from antiphon.core.model import MemoryFamily
from antiphon.engine import commands
from tests.support.fake_backend import expected_reply

PASTE = [2] * 2000


@pytest.fixture
def timed_rig(fake_rig):
    def make(family=MemoryFamily.PLAIN, **options):
        rig = fake_rig(cells=4096, batch_tokens=512, family=family, **options)
        rig.backend.can_be_stopped = True
        rig.meanwhile = []

        def take_time(runs):
            while rig.meanwhile:
                rig.meanwhile.pop()()
            rig.now += 0.002 * sum(len(run.tokens) for run in runs)

        rig.backend.on_decode = take_time
        return rig

    return make


def chunks(rig, owner):
    shares = (share for step in rig.steps for share in step.shares if share.owner == owner)
    return [share.prefill_tokens for share in shares if share.prefill_tokens]


def test_steps_double_while_nothing_else_happens_and_the_odd_piece_goes_first(timed_rig):
    rig = timed_rig()
    rig.ask("a", PASTE, 1)
    assert chunks(rig, "a") == [16, 128, 256, 512, 512, 512, 64]


def test_a_question_cuts_a_long_step_short_and_the_paste_loses_nothing_else(timed_rig):
    rig, short = timed_rig(), []
    paste = rig.send("a", PASTE)
    rig.step(4)
    computed = paste.last.prefilled_tokens
    rig.meanwhile.append(lambda: short.append(rig.send("b", [1] * 20)))
    rig.step(2)
    assert short[0].tokens and paste.last.prefilled_tokens == computed
    rig.settle()
    assert paste.tokens == expected_reply(PASTE, 4)
    assert rig.prefilled["a"] == len(PASTE)


def test_stop_cuts_a_long_step_short(timed_rig):
    rig = timed_rig()
    paste = rig.send("a", PASTE)
    rig.step(4)
    rig.meanwhile.append(lambda: rig.stop(paste))
    rig.step(2)
    assert paste.last.stop_reason is StopReason.CANCELLED
    assert len(chunks(rig, "a")) == 4


@pytest.mark.parametrize(("closed", "steps"), [("a", 4), ("idle", 5)])
def test_closing_a_tab_cuts_a_long_step_short_only_if_it_has_a_request(timed_rig, closed, steps):
    rig = timed_rig()
    rig.send("a", PASTE)
    rig.step(4)
    rig.meanwhile.append(lambda: rig.post(commands.Release(closed)))
    rig.step()
    assert len(chunks(rig, "a")) == steps


def test_a_step_that_is_nearly_done_is_left_to_end(timed_rig):
    rig = timed_rig()
    rig.send("a", PASTE)
    rig.step(4)

    def ask_late():
        rig.now += 1
        rig.send("b", [1] * 20)

    rig.meanwhile.append(ask_late)
    rig.step()
    assert chunks(rig, "a")[4:] == [512]


def test_prefill_gets_on_though_every_step_is_disturbed(timed_rig):
    rig = timed_rig()
    paste = rig.send("a", PASTE, 1)
    for _ in range(40):
        rig.meanwhile.append(lambda: rig.post(commands.Cancel("none")))
        rig.step()
    assert paste.tokens


def test_steps_stay_short_beside_a_streaming_tab(timed_rig):
    rig = timed_rig()
    rig.send("a", [1] * 5, 200)
    rig.step()
    rig.send("b", PASTE, 1)
    rig.settle()
    assert max(chunks(rig, "b")) == 63


def test_steps_stay_short_where_they_could_not_be_undone(timed_rig):
    rig = timed_rig(MemoryFamily.HYBRID)
    rig.ask("a", PASTE, 1)
    assert max(chunks(rig, "a")) == 64


@pytest.mark.parametrize("kind", ["llama", "gemma3"])
def test_a_real_decode_that_is_stopped_leaves_the_sequence_as_it_was(
    real_rig, tiny_model, caplog, kind
):
    context = real_rig(tiny_model(kind)).backend
    caplog.clear()
    tokens, logits = list(range(100, 400)), []
    for sequence_id, is_stopped in enumerate((False, True)):
        context.decode([Run(sequence_id, 0, tokens[:100], 0)])
        rest = [Run(sequence_id, 100, tokens[100:], 1)]
        with context.stopped_by(bytearray([is_stopped, 0])):
            result = context.decode(rest)
        if is_stopped:
            assert result is DecodeResult.INTERRUPTED
            result = context.decode(rest)
        assert result is DecodeResult.DONE
        logits.append(context.logits(sequence_id).copy())
    np.testing.assert_allclose(*logits, atol=1e-3)
    assert not [record for record in caplog.records if record.levelno >= logging.WARNING]
