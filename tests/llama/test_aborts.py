"""Each input that would end the process inside llama.cpp. Without its guard, pytest dies."""

import re
import threading
from dataclasses import replace
from pathlib import Path

import gguf
import pytest

import antiphon
from antiphon.core.batch import DecodeResult, Run
from antiphon.core.child import ChildDied, ChildProcess
from antiphon.core.errors import AntiphonError
from antiphon.core.progress import Watch
from antiphon.core.request import Prompt
from antiphon.core.sampling import USUAL_SAMPLING
from antiphon.engine import cache_file
from antiphon.library.trial import ensure_tried
from antiphon.llama import context as context_module
from antiphon.llama.context import Context
from antiphon.llama.dry_run import DryModel
from antiphon.llama.model import Model
from tests.support.models import write_tiny_model
from tests.support.unguarded import tokenize_whole

SAMPLING = replace(USUAL_SAMPLING, seed=1)


@pytest.fixture
def model(tiny_model):
    with Model(tiny_model("spm"), 0, Watch()) as model:
        yield model


@pytest.fixture
def context(model):
    with Context(model, 1024, 2, 2) as context:
        yield context


def prompt(**fields):
    return Prompt(Path(), "", (5, 6, 7), **fields)


def test_more_tokens_than_a_batch(context):
    with pytest.raises(ValueError, match="batch of 512"):
        context.decode([Run(0, 0, [5] * 513, 1)])


def test_more_rows_of_logits_than_were_reserved(context):
    with pytest.raises(ValueError, match="than were reserved"):
        context.decode([Run(0, 0, [5] * 67, 67)])
    assert context.decode([Run(0, 0, [5] * 66, 66)]) is DecodeResult.DONE


def test_more_sequences_than_rows(model):
    with pytest.raises(ValueError, match="257 sequences"):
        Context(model, 256, 257, 2)
    with Context(model, 256, 256, 2) as most:
        assert most.decode([Run(n, 0, [5], 1) for n in range(256)]) is DecodeResult.DONE


def test_a_paste_of_100_000_equal_characters(tiny_model):
    pastes = [
        unit * (100_000 // len(unit)) for unit in ("a", "=", " ", "\n", "/\n", "_-", "你", "á")
    ]
    with ChildProcess() as child, pytest.raises(ChildDied):
        child.call(tokenize_whole, tiny_model("gpt-4o"), pastes[0])
    with Model(tiny_model("gpt-4o"), 0, Watch()) as model:
        vocabulary, results = model.vocabulary, []
        usual = threading.stack_size(1 << 20)  # What a thread gets on Windows.
        worker = threading.Thread(target=lambda: results.extend(map(vocabulary.tokenize, pastes)))
        worker.start()
        threading.stack_size(usual)
        worker.join()
        assert list(map(vocabulary.text, results)) == pastes
        (end,) = vocabulary.tokenize("<|im_end|>")
        assert all(vocabulary.tokenize("=" * n + "<|im_end|>")[-1] == end for n in range(485, 505))


@pytest.mark.parametrize("token", [-1, 10**6])
def test_a_token_out_of_range(model, context, token):
    with pytest.raises(ValueError, match="not in the vocabulary"):
        model.vocabulary.piece(token)
    assert not context.knows([5, token])


def test_sampling_a_row_without_logits(context):
    sampler = context.new_sampler(SAMPLING, prompt())
    context.decode([Run(0, 0, [5], 0), Run(1, 0, [5], 1)])
    with pytest.raises(ValueError, match="no logits"):
        context.sample(sampler, 0)
    sampler.close()


@pytest.mark.parametrize("temperature", [0.0, 1e-40, 5.0])
def test_a_chain_always_selects(context, temperature):
    extreme = replace(SAMPLING, temperature=temperature, top_k=0, top_p=0.0, min_p=1.0)
    sampler = context.new_sampler(extreme, prompt())
    context.decode([Run(0, 0, [5], 1)])
    assert context.sample(sampler, 0) == context.logits(0).argmax()
    sampler.close()


def test_a_bad_grammar(context):
    with pytest.raises(AntiphonError, match="not valid GBNF"):
        context.new_sampler(SAMPLING, prompt(grammar="root ::= ("))


def test_accepting_a_token_that_the_grammar_forbids(context):
    with pytest.raises(AntiphonError, match="does not follow"):
        context.new_sampler(SAMPLING, prompt(grammar='root ::= "a"', reply_tokens=(6, 7)))
    sampler = context.new_sampler(SAMPLING, prompt(grammar=r'root ::= "\x00"'))
    context.decode([Run(0, 0, [5], 1)])
    with pytest.raises(AntiphonError, match="allows no token"):
        context.sample(sampler, 0)
    sampler.close()


def test_a_partial_copy_between_sequences(context):
    context.decode([Run(0, 0, [5] * 10, 1)])
    context.share(0, 1, 4)
    assert context.decode([Run(1, 4, [5], 1)]) is DecodeResult.DONE


@pytest.mark.parametrize("sequence_id", [-1, 2, 300])
def test_a_sequence_id_out_of_range(context, sequence_id):
    for call in (
        lambda: context.remove(sequence_id),
        lambda: context.share(0, sequence_id, 1),
        lambda: context.oldest_position(sequence_id),
        lambda: context.save(sequence_id, partial=False),
        lambda: context.restore(sequence_id, bytearray(8), partial=False),
    ):
        with pytest.raises(ValueError, match="out of range"):
            call()


def test_a_dry_run_never_maps_its_file(tiny_model):
    with DryModel(tiny_model("spm"), 0) as model:
        assert any("load_mode = none" in line for line in model.log_lines)


@pytest.mark.parametrize("call", ["seq_add", "grammar_lazy", "ON_DEVICE"])
def test_calls_that_can_abort_are_never_made(call):
    sources = Path(antiphon.__file__).parent.glob("llama/*.py")
    assert not [path for path in sources if re.search(call, path.read_text("utf-8"))]


def test_a_batch_is_never_larger_than_a_micro_batch(context):
    pointer, api = context._handle.pointer, context_module.api
    assert api.llama_n_batch(pointer) == api.llama_n_ubatch(pointer)


@pytest.mark.parametrize(
    "odd",
    [
        {"metadata": {"llama.expert_count": 2, "llama.expert_used_count": 5}},
        {"extra_tokens": [("twin", gguf.TokenType.NORMAL)] * 2},
    ],
)
def test_an_odd_model_file(tmp_path, odd):
    path = write_tiny_model(tmp_path / "odd.gguf", "spm", **odd)
    with pytest.raises(AntiphonError, match=r"crashed .* in a trial run"):
        ensure_tried(path, 0, tmp_path / "tried", Watch())


def test_a_damaged_recurrent_state(tiny_model, tmp_path):
    with Model(tiny_model("mamba"), 0, Watch()) as model, Context(model, 256, 1, 2) as context:
        context.decode([Run(0, 0, [5, 6], 1)])
        state = context.save(0, partial=False)
    path = tmp_path / "entry.kv"
    cache_file.write(path, cache_file.SavedSequence([5, 6], state, {}), "print")
    data = bytearray(path.read_bytes())
    data[data.index(state) + 8] = 2  # The count of cells.
    path.write_bytes(data)
    with pytest.raises(cache_file.DamagedFile):
        cache_file.read(path, "print")
