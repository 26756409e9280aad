"""Random LoRA adapters for the tiny models."""

import numpy as np

from antiphon.library.convert.gguf_file import Tensor, write_gguf
from tests.support.tiny_weights import INNER, LAYERS, WIDTH

_RANK = 4


def write_adapter(path, architecture="llama", width=WIDTH, seed=0):
    random, tensors = np.random.default_rng(seed), []
    for layer in range(LAYERS):
        for half, shape in (("a", (_RANK, width)), ("b", (INNER, _RANK))):
            values = random.standard_normal(shape, np.float32) / 4
            name = f"blk.{layer}.ffn_up.weight.lora_{half}"
            tensors.append(Tensor(name, shape, values.dtype, values.view))
    metadata = {
        "general.architecture": architecture,
        "general.type": "adapter",
        "adapter.type": "lora",
        "adapter.lora.alpha": float(_RANK),
    }
    write_gguf(path, metadata, tensors)
    return path
