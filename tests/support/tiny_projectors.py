"""Random-weight projectors, one for each way in which pictures enter a model."""

import numpy as np

from antiphon.library.convert.gguf_file import Tensor, write_gguf

WIDTH, INNER, PATCH = 32, 48, 4


def write(path, kind, text_width, *, side=32, seed=0):
    """idefics3 cuts a picture into tiles of 16 cells. gemma3 makes one tile, of (side / 8)² cells
    that attend to each other. qwen2vl_merger makes a grid with a cell for each 8 by 8 pixels.
    """
    random = np.random.default_rng(seed)

    def matrix(*shape):
        return random.standard_normal(shape) / np.sqrt(np.prod(shape[1:]))

    layer = {
        **{f"attn_{name}": matrix(WIDTH, WIDTH) for name in ("q", "k", "v", "out")},
        **dict.fromkeys(("ln1", "ln2"), np.ones(WIDTH)),
        "ffn_up": matrix(INNER, WIDTH),
        "ffn_down": matrix(WIDTH, INNER),
    }
    biased = {f"v.blk.0.{name}": values for name, values in layer.items()}
    weights = {"v.patch_embd.weight": matrix(WIDTH, 3, PATCH, PATCH)}
    if kind == "qwen2vl_merger":
        weights["v.patch_embd.weight.1"] = matrix(WIDTH, 3, PATCH, PATCH)
        biased |= {"mm.0": matrix(4 * WIDTH, 4 * WIDTH), "mm.2": matrix(text_width, 4 * WIDTH)}
    else:
        weights["v.position_embd.weight"] = matrix((side // PATCH) ** 2, WIDTH)
    if kind == "gemma3":
        weights["mm.input_projection.weight"] = matrix(WIDTH, text_width)
        weights["mm.soft_emb_norm.weight"] = np.ones(WIDTH)
    if kind == "idefics3":
        weights["mm.model.fc.weight"] = matrix(text_width, 4 * WIDTH)
    for name, values in biased.items():
        weights |= {f"{name}.weight": values, f"{name}.bias": np.zeros(len(values))}

    vision = {
        "image_size": side,
        "preproc_image_size": 2 * side,
        "patch_size": PATCH,
        "embedding_length": WIDTH,
        "feed_forward_length": INNER,
        "projection_dim": text_width,
        "block_count": 1,
        "attention.head_count": 2,
        "attention.layer_norm_epsilon": 1e-6,
        "image_mean": [0.5] * 3,
        "image_std": [0.5] * 3,
        "projector.scale_factor": 2,
    }
    metadata = {
        "general.architecture": "clip",
        "clip.has_vision_encoder": True,
        "clip.projector_type": kind,
        "clip.use_gelu": True,
        **{f"clip.vision.{key}": value for key, value in vision.items()},
    }
    arrays = {name: values.astype(np.float32) for name, values in weights.items()}
    write_gguf(path, metadata, [Tensor(n, a.shape, a.dtype, a.view) for n, a in arrays.items()])
    return path
