"""Deep in a chat, a short prefill is filled up to the rows that the fast kernel takes."""

import numpy as np
import pytest

from antiphon.core.batch import KERNEL_ROWS, Run
from antiphon.core.model import MemoryFamily
from tests.support.fake_backend import expected_reply


def filler_for(rig, depth, new_tokens):
    """On a machine where each row costs 1 ms, and 3 ms for each 1,000 cells before it."""

    def take_time(runs):
        rig.now += sum(len(run.tokens) * (1e-3 + 3e-6 * run.position) for run in runs)

    rig.backend.on_decode = take_time
    rig.ask("a", [3, 4], 20)
    chat = rig.ask("a", [2] * depth, 40).all_tokens
    prompt = [*chat, *[5] * (new_tokens - 1)]
    rig.backend.batches.clear()
    assert rig.ask("a", prompt, 2).tokens == expected_reply(prompt, 2)
    return sum(run.filler_rows for batch in rig.backend.batches for run in batch)


@pytest.mark.parametrize(
    ("depth", "new_tokens", "filler"), [(3000, 50, 14), (3000, 20, 0), (3000, 64, 0), (20, 40, 0)]
)
def test_rows_are_filled_only_where_that_is_quicker(fake_rig, depth, new_tokens, filler):
    rig = fake_rig(cells=4096, batch_tokens=512, drafts=True)
    rig.backend.has_fast_kernel = True
    assert filler_for(rig, depth, new_tokens) == filler


@pytest.mark.parametrize(
    ("has_fast_kernel", "options"),
    [(False, {}), (True, {"family": MemoryFamily.HYBRID}), (True, {"cells": 3100})],
)
def test_none_are_without_the_kernel_a_way_back_or_room(fake_rig, has_fast_kernel, options):
    rig = fake_rig(**{"cells": 4096, "batch_tokens": 512, **options}, drafts=True)
    rig.backend.has_fast_kernel = has_fast_kernel
    assert filler_for(rig, 3000, 50) == 0


def test_a_real_decode_gives_the_same_logits_and_keeps_no_filler(real_rig, model_f16):
    context, tokens = real_rig(model_f16).backend, list(range(100, 150))
    logits = []
    for sequence_id, filler in enumerate((0, KERNEL_ROWS - 41)):
        beside = Run(sequence_id + 2, 0, tokens[:1], 1)
        context.decode([Run(sequence_id, 0, tokens[:40], 1, filler), beside])
        rows = [context.logits(each).copy() for each in (sequence_id, sequence_id + 2)]
        context.decode([Run(sequence_id, 40, tokens[40:], 1)])
        logits.append([*rows, context.logits(sequence_id).copy()])
    np.testing.assert_allclose(*logits, atol=0.1)
