import shutil
from concurrent.futures import wait
from pathlib import Path
from threading import Event

import numpy as np
import pytest
from gguf import GGUFReader
from llama_cpp import mtmd_cpp

from antiphon.core.batch import TileRun
from antiphon.core.chat import StopReason
from antiphon.core.errors import AntiphonError, Fix
from antiphon.core.request import WaitReason
from antiphon.core.tiles import Embeddings
from antiphon.engine import commands, sight
from antiphon.llama.projector import Projector
from tests.support import tiny_projectors, tiny_weights
from tests.support.conversations import assistant, conversation, user
from tests.support.pictures import noise, sign

CAT = noise(1)


@pytest.fixture
def grid(viewing_with):
    return viewing_with("qwen2vl").start()


def test_a_trained_model_answers_from_the_picture(smolvlm, real_rig, tmp_path):
    model, projector = smolvlm[0], Path(shutil.copy(smolvlm[1], tmp_path))
    # Two tiles in place of five, since each takes seconds.
    edge = GGUFReader(projector, "r+").fields["clip.vision.preproc_image_size"].parts[-1]
    assert edge[0] == 2048
    edge[0] = 512
    rig, picture = real_rig(model, projector=projector), sign("HELLO", "red")
    for question, answer in ("What word is written?", "hello"), ("What color is the disc?", "red"):
        prompt = rig.opened.prepare(conversation(user(question, a=picture)))
        assert answer in rig.ask(question, prompt, 8).text.lower()


def test_encoding_holds_up_neither_other_tabs_nor_a_stop(grid, monkeypatch):
    encode, may_go = Projector.encode, Event()
    monkeypatch.setattr(Projector, "encode", lambda *given: may_go.wait(60) and encode(*given))
    looking, other = grid.send("a", user("What?", a=CAT)), grid.send("b", user("Hi"))
    for _ in range(12):
        grid.rig.engine.step()
    assert other.ends
    assert looking.last.waiting_for is WaitReason.ENCODING_PICTURE
    grid.rig.stop(looking)
    grid.rig.engine.step()
    assert looking.last.stop_reason is StopReason.CANCELLED
    may_go.set()


def test_a_failed_encoding_ends_only_its_reply_and_is_tried_again(grid, monkeypatch):
    def fail(*_arguments):
        raise AntiphonError("No memory.")

    with monkeypatch.context() as patch:
        patch.setattr(Projector, "encode", fail)
        failed = grid.send("a", user("What?", a=CAT))
        grid.ask("b", user("Hi"))
    assert str(failed.last.problem) == "No memory."
    grid.ask("a", user("What?", a=CAT))


@pytest.mark.parametrize(("cache_bytes", "encodings"), [(1 << 20, 3), (1, 4)])
def test_embeddings_are_kept_within_a_bound(grid, monkeypatch, cache_bytes, encodings):
    monkeypatch.setattr(sight, "_CACHE_BYTES", cache_bytes)
    for seed in (1, 2, 3, 1):
        grid.prompt(user("", a=noise(seed))).tiles[0].encode().result()
    assert grid.encoded == encodings


def test_a_picture_in_the_draft_is_computed_ahead(grid):
    asked = user("What is ", a=CAT)
    ahead = grid.rig.opened.prompts.prepare_ahead(conversation(asked))
    wait([ahead.tiles[0].encode()])
    grid.rig.post(commands.Warm("a", ahead))
    grid.rig.settle()
    assert grid.ask("a", asked).last.stats.reused_tokens >= len(ahead.tokens) > 96


def test_a_grid_larger_than_a_batch_is_decoded_in_parts(grid):
    sent = grid.ask("a", user("What?", a=noise(1, (240, 200))))
    assert sent.request.prompt.tiles[0].cells == 750


def test_a_layout_other_than_one_grid_is_refused(grid, monkeypatch):
    def in_sequence(_tile, start, index):
        return mtmd_cpp.mtmd_decoder_pos(t=start + index, x=1, y=1)

    monkeypatch.setattr(mtmd_cpp, "mtmd_image_tokens_get_decoder_pos", in_sequence)
    with pytest.raises(AntiphonError, match=r"mmproj-seer.gguf cannot be used .* not supported"):
        grid.prompt(user("What?", a=CAT)).tiles[0].encode().result()


def test_pictures_take_turns_in_a_small_pool(viewing):
    viewing.start(pool_cells=256)
    sents = [
        viewing.send(str(n), user("What?", a=noise(n, (96, 32))), max_tokens=40) for n in range(5)
    ]
    viewing.rig.settle()
    for sent in sents:
        viewing.check(sent)


def test_old_pictures_are_dropped_with_their_turns_and_a_huge_one_is_refused(viewing_with):
    viewing = viewing_with("qwen2vl").start(pool_cells=256)
    prompt = viewing.prompt(user("One", a=CAT), assistant("Yes"), user("Two", a=noise(2)))
    assert (prompt.dropped_messages, len(prompt.tiles)) == (2, 1)
    with pytest.raises(AntiphonError) as refusal:
        viewing.prompt(user("", a=noise(1, (200, 200))))
    assert refusal.value.problem.fix is Fix.LARGER_POOL


def test_more_cells_that_attend_to_each_other_than_a_batch_takes_are_refused(
    tiny_vision, real_rig, tmp_path
):
    """llama.cpp would abort the process."""
    wide = tiny_projectors.write(tmp_path / "wide.gguf", "gemma3", tiny_weights.WIDTH, side=192)
    rig = real_rig(tiny_vision("gemma3")[0], projector=wide)
    with pytest.raises(AntiphonError, match=r"wide.gguf needs 576 cells .* takes 512"):
        rig.opened.prepare(conversation(user("What?", a=CAT)))
    tile = Embeddings(np.zeros((576, tiny_weights.WIDTH)), None, is_causal=False)
    for end, reason in (576, "one pass"), (512, "apart"):
        with pytest.raises(ValueError, match=reason):
            rig.backend.decode_tile(TileRun(0, 0, tile, 0, end))


def test_the_projector_is_part_of_the_fingerprint(tiny_vision, real_rig, tmp_path):
    model, own = tiny_vision("gemma3")
    other = tiny_projectors.write(tmp_path / "other.gguf", "gemma3", tiny_weights.WIDTH, seed=1)
    rigs = [real_rig(model, projector=projector) for projector in (own, other, None)]
    assert len({rig.opened.handover.fingerprint for rig in rigs}) == 3
    with pytest.raises(AntiphonError, match="Seer cannot see pictures"):
        rigs[-1].opened.prepare(conversation(user("What?", a=CAT)))
