"""Random weights for each memory family, scaled so that distant tokens show in the logits."""

import string

import numpy as np
from gguf import TokenType

from antiphon.library.convert.gguf_file import Tensor, write_gguf

LAYERS = 6
WIDTH = 64
HEAD = 32
INNER = 2 * WIDTH
TRAINED_TOKENS = 4096
WINDOW = 32

_LFM2_KV_HEADS = [0, 1, 0, 1, 0, 1]
_STATES, _CONV, _RANK = 16, 4, 4

_ATTENTION = {
    "feed_forward_length": INNER,
    "attention.head_count": WIDTH // HEAD,
    "attention.head_count_kv": 1,
    "rope.freq_base": 10_000.0,
}
_GRID = {"rope.dimension_sections": [4, 6, 6, 0]}
_HYPERPARAMETERS = {
    "llama": _ATTENTION,
    "gemma3": {**_ATTENTION, "attention.sliding_window": WINDOW},
    "lfm2": {**_ATTENTION, "attention.head_count_kv": _LFM2_KV_HEADS, "shortconv.l_cache": 3},
    "qwen2vl": {**_ATTENTION, **_GRID},
    "qwen35": {
        **_ATTENTION,
        **_GRID,
        "full_attention_interval": 2,
        "ssm.conv_kernel": _CONV,
        "ssm.inner_size": WIDTH,
        "ssm.state_size": HEAD,
        "ssm.time_step_rank": WIDTH // HEAD,
        "ssm.group_count": 1,
    },
    "mamba": {
        "feed_forward_length": 0,
        "attention.head_count": 0,
        "ssm.conv_kernel": _CONV,
        "ssm.inner_size": INNER,
        "ssm.state_size": _STATES,
        "ssm.time_step_rank": _RANK,
    },
}


def write(path, architecture, tokenizer, overrides, seed):
    hyperparameters = {
        "context_length": TRAINED_TOKENS,
        "embedding_length": WIDTH,
        "block_count": LAYERS,
        "attention.layer_norm_rms_epsilon": 1e-5,
        **_HYPERPARAMETERS[architecture],
    }
    metadata = {
        "general.architecture": architecture,
        "general.file_type": 0,
        **{f"{architecture}.{key}": value for key, value in hyperparameters.items()},
        **tokenizer,
        **overrides,
    }
    weights = _weights(architecture, len(tokenizer["tokenizer.ggml.tokens"]), seed)
    arrays = {name: values.astype(np.float32) for name, values in weights.items()}
    write_gguf(
        path,
        {key: value for key, value in metadata.items() if value is not None},
        [Tensor(name, array.shape, array.dtype, array.view) for name, array in arrays.items()],
    )


def sentencepiece(template):
    control = ["<s>", "</s>", "<|im_start|>", "<|im_end|>"]
    letters = ["▁", *string.ascii_letters, *string.digits, *string.punctuation]
    words = ["▁the", "▁a", "▁and", "▁is", "▁Hello", "▁world", "▁user", "user", "assistant"]
    pieces = dict.fromkeys(word[:end] for word in words for end in range(2, len(word) + 1))
    types = {
        "<unk>": TokenType.UNKNOWN,
        **dict.fromkeys(control, TokenType.CONTROL),
        **{f"<0x{byte:02X}>": TokenType.BYTE for byte in range(256)},
        **dict.fromkeys([*pieces, *letters], TokenType.NORMAL),
    }
    return {
        "tokenizer.ggml.model": "llama",
        "tokenizer.ggml.tokens": list(types),
        "tokenizer.ggml.token_type": [int(kind) for kind in types.values()],
        "tokenizer.ggml.scores": [-float(rank) for rank in range(len(types))],
        "tokenizer.ggml.unknown_token_id": 0,
        "tokenizer.ggml.bos_token_id": 1,
        "tokenizer.ggml.eos_token_id": 2,
        "tokenizer.ggml.add_bos_token": True,
        "tokenizer.ggml.add_space_prefix": True,
        "tokenizer.chat_template": template,
    }


def _weights(architecture, vocabulary_size, seed):
    random = np.random.default_rng(seed)

    def matrix(rows, columns):
        return random.standard_normal((rows, columns), np.float32) / np.sqrt(columns)

    final_norm = "token_embd_norm" if architecture == "lfm2" else "output_norm"
    # Gemma multiplies its embeddings by the square root of the width itself.
    gain = 1 if architecture == "gemma3" else np.sqrt(WIDTH)
    weights = {
        "token_embd.weight": matrix(vocabulary_size, WIDTH) * gain,
        f"{final_norm}.weight": np.ones(WIDTH),
        "output.weight": matrix(vocabulary_size, WIDTH) * 2,
    }
    for layer in range(LAYERS):
        block = _mamba(matrix) if architecture == "mamba" else _block(architecture, layer, matrix)
        weights |= {f"blk.{layer}.{name}": values for name, values in block.items()}
    return weights


def _block(architecture, layer, matrix):
    block = {
        "attn_norm": np.ones(WIDTH),
        "ffn_norm": np.ones(WIDTH),
        "ffn_gate": matrix(INNER, WIDTH),
        "ffn_up": matrix(INNER, WIDTH),
        "ffn_down": matrix(WIDTH, INNER),
    }
    if architecture == "lfm2" and not _LFM2_KV_HEADS[layer]:
        block["shortconv.conv"] = matrix(WIDTH, 3)
        block["shortconv.in_proj"] = matrix(3 * WIDTH, WIDTH)
        block["shortconv.out_proj"] = matrix(WIDTH, WIDTH) / 2
    else:
        block["attn_q"] = matrix(WIDTH, WIDTH)
        block["attn_k"] = matrix(HEAD, WIDTH)
        block["attn_v"] = matrix(HEAD, WIDTH)
        # Averaging over a long history shrinks each token's part in it.
        block["attn_output"] = matrix(WIDTH, WIDTH) * 3
        if architecture not in ("llama", "qwen2vl"):
            block["attn_q_norm"] = block["attn_k_norm"] = np.ones(HEAD)
    if architecture == "gemma3":
        block["post_attention_norm"] = block["post_ffw_norm"] = np.ones(WIDTH)
    weights = {f"{name}.weight": values for name, values in block.items()}
    return _as_qwen35(weights, layer, matrix) if architecture == "qwen35" else weights


def _as_qwen35(block, layer, matrix):
    """Gated attention takes turns with a recurrent delta rule."""
    block["post_attention_norm.weight"] = block.pop("ffn_norm.weight")
    if layer % 2:
        return block | {"attn_q.weight": matrix(2 * WIDTH, WIDTH)}
    heads, mixed = WIDTH // HEAD, 2 * HEAD + WIDTH
    return {
        **{name: values for name, values in block.items() if not name.startswith("attn_")},
        "attn_norm.weight": np.ones(WIDTH),
        "attn_qkv.weight": matrix(mixed, WIDTH),
        "attn_gate.weight": matrix(WIDTH, WIDTH),
        "ssm_conv1d.weight": matrix(mixed, _CONV),
        "ssm_dt.bias": np.full(heads, -2.0),
        "ssm_a": np.full(heads, -0.1),
        "ssm_beta.weight": matrix(heads, WIDTH),
        "ssm_alpha.weight": matrix(heads, WIDTH),
        "ssm_norm.weight": np.ones(HEAD),
        "ssm_out.weight": matrix(WIDTH, WIDTH),
    }


def _mamba(matrix):
    return {
        "attn_norm.weight": np.ones(WIDTH),
        "ssm_in.weight": matrix(2 * INNER, WIDTH),
        "ssm_conv1d.weight": matrix(INNER, _CONV),
        "ssm_conv1d.bias": np.zeros(INNER),
        "ssm_x.weight": matrix(_RANK + 2 * _STATES, INNER),
        "ssm_dt.weight": matrix(INNER, _RANK),
        "ssm_dt.bias": np.full(INNER, -2.0),
        # With that step size, the states forget over about ten to ten thousand tokens.
        "ssm_a": -np.tile(np.logspace(-3, 0, _STATES), (INNER, 1)),
        "ssm_d": np.ones(INNER),
        "ssm_out.weight": matrix(WIDTH, INNER),
    }
