"""The tensors that a configuration calls for, under both formats' names."""

from collections.abc import Iterator
from dataclasses import dataclass

from antiphon.library.convert.config import LlamaConfig


@dataclass(frozen=True, slots=True)
class Slot:
    source: str
    target: str
    shape: tuple[int, ...]
    rotary: bool = False
    required: bool = True
    # Kept as F32, though it is a matrix.
    exact: bool = False


def slots(config: LlamaConfig) -> Iterator[Slot]:
    width, inner = config.hidden_size, config.intermediate_size
    queries = config.num_attention_heads * config.head_size
    keys = config.kv_heads * config.head_size
    projections = [
        ("self_attn.q_proj", "attn_q", (queries, width), config.attention_bias),
        ("self_attn.k_proj", "attn_k", (keys, width), config.attention_bias),
        ("self_attn.v_proj", "attn_v", (keys, width), config.attention_bias),
        ("self_attn.o_proj", "attn_output", (width, queries), config.attention_bias),
        ("mlp.gate_proj", "ffn_gate", (inner, width), config.mlp_bias),
        ("mlp.up_proj", "ffn_up", (inner, width), config.mlp_bias),
        ("mlp.down_proj", "ffn_down", (width, inner), config.mlp_bias),
    ]
    norms = [("input_layernorm", "attn_norm"), ("post_attention_layernorm", "ffn_norm")]
    table = (config.vocab_size, width)
    yield Slot(f"{config.root}.embed_tokens.weight", "token_embd.weight", table)
    for layer in range(config.num_hidden_layers):
        theirs, ours = f"{config.root}.layers.{layer}", f"blk.{layer}"
        for source, target in norms:
            yield Slot(f"{theirs}.{source}.weight", f"{ours}.{target}.weight", (width,))
        for source, target, shape, biased in projections:
            rotary = target in ("attn_q", "attn_k")
            yield Slot(f"{theirs}.{source}.weight", f"{ours}.{target}.weight", shape, rotary)
            if biased:
                yield Slot(f"{theirs}.{source}.bias", f"{ours}.{target}.bias", shape[:1], rotary)
    yield Slot(f"{config.root}.norm.weight", "output_norm.weight", (width,))
    yield Slot("lm_head.weight", "output.weight", table, required=not config.tie_word_embeddings)
