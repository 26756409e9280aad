"""Small checkpoints in the Transformers layout, and what their model computes."""

import json
import math

import numpy as np
from safetensors.numpy import save_file

CONFIG = {
    "architectures": ["LlamaForCausalLM"],
    "model_type": "llama",
    "vocab_size": 320,
    "hidden_size": 64,
    "intermediate_size": 96,
    "num_hidden_layers": 2,
    "num_attention_heads": 4,
    "num_key_value_heads": 2,
    "max_position_embeddings": 256,
    "rms_norm_eps": 1e-5,
    "rope_theta": 5000,
    "bos_token_id": 0,
    "eos_token_id": 1,
}
TEMPLATE = "{{ bos_token }}{% for m in messages %}«{{ m.content }}»\n{% endfor %}"
BYTE_LEVEL = {"type": "ByteLevel", "add_prefix_space": False, "trim_offsets": True}


def added_token(token_id, content, **flags):
    unset = dict.fromkeys(("single_word", "lstrip", "rstrip", "normalized"), False)
    return {"id": token_id, "content": content, **unset, "special": True, **flags}


def small_tokenizer():
    shown = [*range(33, 127), *range(161, 173), *range(174, 256)]
    alphabet = [chr(code) for code in (*shown, *range(256, 512 - len(shown)))]
    tokens = ["<s>", "<stop>", "<turn>", *alphabet, "he", "Ġt"]
    return {
        "added_tokens": [added_token(*numbered) for numbered in enumerate(tokens[:3])],
        "pre_tokenizer": BYTE_LEVEL,
        "model": {
            "type": "BPE",
            "vocab": {token: token_id for token_id, token in enumerate(tokens)},
            "merges": ["h e", "Ġ t"],
        },
    }


def write_json(path, value):
    path.write_text(json.dumps(value, ensure_ascii=False, indent=1), encoding="utf-8")


def write_checkpoint(folder, dtype=np.float32, shards=1, **changes):
    """Returns the configuration and the weights as stored."""
    config = {**CONFIG, **changes}
    folder.mkdir(parents=True, exist_ok=True)
    write_json(folder / "config.json", config)
    write_json(folder / "tokenizer.json", small_tokenizer())
    write_json(
        folder / "tokenizer_config.json",
        {"bos_token": "<s>", "eos_token": {"content": "<stop>"}, "chat_template": TEMPLATE},
    )
    weights = {name: values.astype(dtype) for name, values in _random_weights(config).items()}
    if shards == 1:
        save_file(weights, folder / "model.safetensors")
        return config, weights
    files = [f"model-{number + 1:05}-of-{shards:05}.safetensors" for number in range(shards)]
    places = {name: files[number % shards] for number, name in enumerate(weights)}
    for file in files:
        save_file({name: weights[name] for name in places if places[name] == file}, folder / file)
    write_json(folder / "model.safetensors.index.json", {"weight_map": places})
    return config, weights


def _head_size(config):
    return config.get("head_dim") or config["hidden_size"] // config["num_attention_heads"]


def _random_weights(config):
    random = np.random.default_rng(0)
    width, inner = config["hidden_size"], config["intermediate_size"]
    queries = config["num_attention_heads"] * _head_size(config)
    keys = config["num_key_value_heads"] * _head_size(config)
    shapes = {"model.embed_tokens": (config["vocab_size"], width), "model.norm": (width,)}
    if not config.get("tie_word_embeddings"):
        shapes["lm_head"] = (config["vocab_size"], width)
    for layer in range(config["num_hidden_layers"]):
        for name, shape in {
            "input_layernorm": (width,),
            "post_attention_layernorm": (width,),
            "self_attn.q_proj": (queries, width),
            "self_attn.k_proj": (keys, width),
            "self_attn.v_proj": (keys, width),
            "self_attn.o_proj": (width, queries),
            "mlp.gate_proj": (inner, width),
            "mlp.up_proj": (inner, width),
            "mlp.down_proj": (width, inner),
        }.items():
            shapes[f"model.layers.{layer}.{name}"] = shape
    weights = {}
    for name, shape in shapes.items():
        weights[f"{name}.weight"] = random.normal(len(shape) == 1, shape[-1] ** -0.5, shape)
        if "proj" in name and config.get("mlp_bias" if "mlp" in name else "attention_bias"):
            weights[f"{name}.bias"] = random.normal(0, 0.3, shape[0])
    return weights


def reference_logits(config, stored, tokens):
    """The Llama forward pass in the checkpoint's own conventions, sharing nothing with ggml."""
    weights = {name: values.astype(np.float64) for name, values in stored.items()}
    size = _head_size(config)
    frequencies, gain = _rope(config, size)
    angles = np.tile(np.outer(range(len(tokens)), frequencies), 2)
    future = np.triu(np.full((len(tokens),) * 2, -np.inf), 1)

    def norm(x, name):
        mean_square = (x * x).mean(-1, keepdims=True) + config["rms_norm_eps"]
        return x / np.sqrt(mean_square) * weights[f"{name}.weight"]

    def linear(x, name):
        return x @ weights[f"{name}.weight"].T + weights.get(f"{name}.bias", 0)

    def heads(x):
        split = x.reshape(len(tokens), -1, size).swapaxes(0, 1)
        return split.repeat(config["num_attention_heads"] // len(split), axis=0)

    def rotate(x):
        first, second = np.split(x, 2, -1)
        return gain * (x * np.cos(angles) + np.concatenate([-second, first], -1) * np.sin(angles))

    x = weights["model.embed_tokens.weight"][tokens]
    for layer in range(config["num_hidden_layers"]):
        at = f"model.layers.{layer}"
        y = norm(x, f"{at}.input_layernorm")
        q, k, v = (heads(linear(y, f"{at}.self_attn.{part}_proj")) for part in "qkv")
        scores = np.exp(rotate(q) @ rotate(k).swapaxes(1, 2) / math.sqrt(size) + future)
        mixed = (scores / scores.sum(-1, keepdims=True) @ v).swapaxes(0, 1)
        x = x + linear(mixed.reshape(len(tokens), -1), f"{at}.self_attn.o_proj")
        y = norm(x, f"{at}.post_attention_layernorm")
        gate, up = linear(y, f"{at}.mlp.gate_proj"), linear(y, f"{at}.mlp.up_proj")
        x = x + linear(gate / (1 + np.exp(-gate)) * up, f"{at}.mlp.down_proj")
    output = weights.get("lm_head.weight", weights["model.embed_tokens.weight"])
    return norm(x, "model.norm") @ output.T


def _rope(config, size):
    rope = config.get("rope_scaling") or config.get("rope_parameters") or {}
    base = rope.get("rope_theta") or config["rope_theta"]
    fast = base ** -(np.arange(0, size, 2) / size)
    slow = fast / rope.get("factor", 1)
    original = rope.get("original_max_position_embeddings")
    match rope.get("rope_type", rope.get("type")):
        case "linear":
            return slow, 1
        case "llama3":
            low, high = rope["low_freq_factor"], rope["high_freq_factor"]
            smooth = np.clip((original * fast / math.tau - low) / (high - low), 0, 1)
            return smooth * fast + (1 - smooth) * slow, 1
        case "yarn":
            low, high = (size * math.log(original / n / math.tau, base) / 2 for n in (32, 1))
            low, high = max(math.floor(low), 0), math.ceil(high)
            ramp = np.clip((np.arange(size // 2) - low) / (high - low), 0, 1)
            return ramp * slow + (1 - ramp) * fast, 1 + math.log(rope["factor"]) / 10
    return fast, 1
