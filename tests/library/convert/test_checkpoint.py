import json
from contextlib import closing

import numpy as np
import pytest
from llama_cpp import Llama
from ml_dtypes import bfloat16
from safetensors.numpy import save_file

from antiphon.core.errors import AntiphonError
from antiphon.library.convert.checkpoint import convert, plan
from antiphon.library.header import check_chat_model
from tests.support.checkpoints import TEMPLATE, reference_logits, write_checkpoint, write_json

TOKENS = np.random.default_rng(0).integers(3, 260, 120).tolist()
LLAMA3 = {
    "rope_type": "llama3",
    "factor": 8,
    "low_freq_factor": 1,
    "high_freq_factor": 4,
    "original_max_position_embeddings": 64,
}
YARN = {"type": "yarn", "factor": 4, "original_max_position_embeddings": 64, "beta_fast": 32}


def names_in(folder):
    return frozenset(path.name for path in folder.iterdir())


def converted(folder):
    convert(folder, names_in(folder), "small", folder / "small.gguf")
    return folder / "small.gguf"


@pytest.mark.parametrize(
    "changes",
    [
        {},
        {"dtype": bfloat16, "shards": 3},
        {"dtype": np.float16, "tie_word_embeddings": True},
        {"num_key_value_heads": 4, "head_dim": 32},
        {"attention_bias": True, "mlp_bias": True},
        {"architectures": ["MistralForCausalLM"], "model_type": "mistral", "sliding_window": None},
        {"rope_scaling": {"type": "linear", "factor": 4}},
        {"rope_scaling": LLAMA3},
        {"rope_scaling": YARN},
        {"rope_scaling": {"rope_type": "dynamic", "factor": 4}},
        {"rope_theta": None, "rope_parameters": {**LLAMA3, "rope_theta": 900}},
    ],
    ids=str,
)
def test_llama_cpp_computes_what_the_checkpoint_means(tmp_path, changes):
    config, weights = write_checkpoint(tmp_path, **changes)
    path = str(converted(tmp_path))
    threads = {"n_threads": 1, "n_threads_batch": 1}
    with closing(Llama(path, n_ctx=256, logits_all=True, verbose=False, **threads)) as model:
        model.eval(TOKENS)
        logits = model.scores[: len(TOKENS)]
    np.testing.assert_allclose(logits, reference_logits(config, weights, TOKENS), atol=0.02)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"architectures": ["Gemma3ForCausalLM"], "hidden_size": None}, "Gemma3ForCausalLM"),
        ({"architectures": ["LlamaForSequenceClassification"]}, "ForSequenceClassification"),
        ({"architectures": None, "model_type": "bert"}, "architecture bert"),
        ({"quantization_config": {"quant_method": "awq"}}, "awq"),
        ({"hidden_act": "gelu"}, "gelu"),
        ({"partial_rotary_factor": 0.5}, "partial_rotary_factor"),
        ({"rope_scaling": {"rope_type": "longrope"}}, "longrope"),
        ({"rope_scaling": {**YARN, "beta_fast": 16}}, "beta_fast"),
        ({"num_key_value_heads": 3}, "head counts"),
        ({"num_hidden_layers": 10**9}, "num_hidden_layers"),
        ({"hidden_size": None}, "hidden_size"),
        ({"vocab_size": 100}, "past the model's 100 rows"),
    ],
)
def test_a_configuration_that_would_convert_wrongly_is_refused_by_name(tmp_path, changes, message):
    config, _weights = write_checkpoint(tmp_path)
    write_json(tmp_path / "config.json", {**config, **changes})
    with pytest.raises(AntiphonError, match=message):
        plan(tmp_path, names_in(tmp_path))


@pytest.mark.parametrize(
    ("name", "values", "message"),
    [
        ("lm_head.weight", None, r"lm_head\.weight"),
        ("model.norm.weight", np.ones(32, np.float32), r"model\.norm\.weight of shape \[64\]"),
        ("model.norm.weight", np.ones(64, np.int8), "I8 weights"),
        ("model.layers.0.self_attn.q_norm.weight", np.ones(16, np.float32), "q_norm"),
        ("lm_head.weight", np.full((320, 64), 1e6, np.float32), "F16 cannot hold"),
    ],
)
def test_weights_that_do_not_fit_the_configuration_are_refused(tmp_path, name, values, message):
    _config, weights = write_checkpoint(tmp_path)
    changed = {key: value for key, value in {**weights, name: values}.items() if value is not None}
    save_file(changed, tmp_path / "model.safetensors")
    with pytest.raises(AntiphonError, match=message):
        converted(tmp_path)


@pytest.mark.parametrize(
    "name", ["config.json", "tokenizer.json", "model-00002-of-00002.safetensors"]
)
@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda path: path.unlink(), "has no"),
        (lambda path: path.write_bytes(path.read_bytes()[:-9]), "is not valid"),
        (lambda path: path.write_text("version https://lfs.example/spec/v1\noid 1"), "Git LFS"),
    ],
)
def test_a_spoiled_file_is_named(tmp_path, name, spoil, message):
    write_checkpoint(tmp_path, shards=2)
    spoil(tmp_path / name)
    with pytest.raises(AntiphonError, match=message) as refusal:
        converted(tmp_path)
    assert name in str(refusal.value)


def test_the_shard_index_cannot_reach_outside_the_folder(tmp_path):
    write_checkpoint(tmp_path, shards=2)
    write_json(tmp_path / "model.safetensors.index.json", {"weight_map": {"a": "../x"}})
    with pytest.raises(AntiphonError, match=r"has no \.\./x"):
        plan(tmp_path, names_in(tmp_path) | {"../x"})


def test_sampling_defaults_and_every_end_token_carry_over(tmp_path):
    write_checkpoint(tmp_path)
    generation = {"temperature": 0.5, "top_k": 20, "top_p": 1, "repetition_penalty": 1.25}
    write_json(tmp_path / "generation_config.json", {**generation, "eos_token_id": [2, 1]})
    metadata = check_chat_model(converted(tmp_path)).metadata
    sampling = {key.rpartition(".")[2]: metadata[key] for key in metadata if ".sampling." in key}
    assert sampling == {"temp": 0.5, "top_k": 20, "top_p": 1.0, "penalty_repeat": 1.25}
    ids = [metadata[f"tokenizer.ggml.{role}_token_id"] for role in ("bos", "eos", "eot")]
    assert ids == [0, 1, 2]


def test_a_sliding_window_limits_the_context(tmp_path):
    write_checkpoint(tmp_path, model_type="mistral", sliding_window=128)
    assert check_chat_model(converted(tmp_path)).trained_tokens == 128


def test_the_template_comes_from_its_own_file_before_the_configuration(tmp_path):
    def template():
        return check_chat_model(converted(tmp_path)).metadata["tokenizer.chat_template"]

    write_checkpoint(tmp_path)
    assert template() == TEMPLATE
    named = [{"name": "tool_use", "template": "tools"}, {"name": "default", "template": "plain"}]
    write_json(tmp_path / "tokenizer_config.json", {"chat_template": named})
    assert template() == "plain"
    (tmp_path / "chat_template.jinja").write_text("é\n", encoding="utf-8-sig", newline="\r\n")
    assert template() == "é\n"


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_json_saved_on_windows_gives_the_same_model(tmp_path, encoding):
    write_checkpoint(tmp_path, shards=2)
    clean = converted(tmp_path).read_bytes()
    for path in tmp_path.glob("*.json"):
        text = json.dumps(json.loads(path.read_bytes()), ensure_ascii=False, indent="\t")
        path.write_text(text, encoding=encoding, newline="\r\n")
    assert converted(tmp_path).read_bytes() == clean
