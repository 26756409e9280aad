"""SmolVLM and Idefics3: a SigLIP tower whose patches are shuffled into the text's width."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from gguf import LlamaFileType
from pydantic import Field, PositiveFloat

from antiphon.library.convert.config import Count, VisionTextConfig
from antiphon.library.convert.gguf_file import Metadata, write_gguf
from antiphon.library.convert.json_files import Record, damaged_file, read_json, unsupported
from antiphon.library.convert.layout import Slot
from antiphon.library.convert.weights import vision_tensors


class _Tower(Record, frozen=True):
    """The defaults are those of Transformers."""

    hidden_size: Count = 1152
    intermediate_size: Count = 3072
    num_hidden_layers: int = Field(12, gt=0, le=512)
    num_attention_heads: Count = 16
    image_size: Count = 224
    patch_size: Count = 32
    layer_norm_eps: PositiveFloat = 1e-6
    hidden_act: str = "gelu_pytorch_tanh"


class _Config(Record, frozen=True):
    vision_config: _Tower
    text_config: VisionTextConfig
    scale_factor: Count = 2


class _Size(Record, frozen=True):
    longest_edge: Count


class _Preprocessor(Record, frozen=True):
    image_mean: tuple[float, float, float] = (0.5, 0.5, 0.5)
    image_std: tuple[PositiveFloat, PositiveFloat, PositiveFloat] = (0.5, 0.5, 0.5)
    size: _Size


@dataclass(frozen=True, slots=True)
class ProjectorPlan:
    metadata: Metadata
    slots: list[Slot]

    def write(self, name: str, files: Sequence[Path], target: Path) -> None:
        metadata = {"general.name": name, **self.metadata}
        write_gguf(target, metadata, vision_tensors(self.slots, files))


def plan_projector(folder: Path) -> ProjectorPlan:
    config = read_json(folder / "config.json", _Config)
    preprocessor = read_json(folder / "preprocessor_config.json", _Preprocessor)
    tower = config.vision_config
    if tower.hidden_act != "gelu_pytorch_tanh":
        raise unsupported(f"hidden_act {tower.hidden_act}")
    if tower.hidden_size % tower.num_attention_heads:
        raise damaged_file("config.json", "the head counts and sizes do not fit together")
    vision: Metadata = {
        "image_size": tower.image_size,
        "patch_size": tower.patch_size,
        "embedding_length": tower.hidden_size,
        "feed_forward_length": tower.intermediate_size,
        "projection_dim": config.text_config.hidden_size,
        "block_count": tower.num_hidden_layers,
        "attention.head_count": tower.num_attention_heads,
        "attention.layer_norm_epsilon": tower.layer_norm_eps,
        "image_mean": list(preprocessor.image_mean),
        "image_std": list(preprocessor.image_std),
        "preproc_image_size": preprocessor.size.longest_edge,
        "projector.scale_factor": config.scale_factor,
    }
    metadata: Metadata = {
        "general.architecture": "clip",
        "general.type": "mmproj",
        "general.file_type": int(LlamaFileType.MOSTLY_F16),
        "clip.has_vision_encoder": True,
        "clip.projector_type": "idefics3",
        "clip.use_gelu": True,
        **{f"clip.vision.{key}": value for key, value in vision.items()},
    }
    return ProjectorPlan(metadata, list(_slots(config)))


def _slots(config: _Config) -> Iterator[Slot]:
    tower, root = config.vision_config, "model.vision_model"
    width, inner, patch = tower.hidden_size, tower.intermediate_size, tower.patch_size
    in_layer = [
        *((f"self_attn.{x}_proj", f"attn_{x}", (width, width)) for x in ("q", "k", "v", "out")),
        ("layer_norm1", "ln1", (width,)),
        ("layer_norm2", "ln2", (width,)),
        ("mlp.fc1", "ffn_up", (inner, width)),
        ("mlp.fc2", "ffn_down", (width, inner)),
    ]
    biased = [
        ("embeddings.patch_embedding", "patch_embd", (width, 3, patch, patch)),
        ("post_layernorm", "post_ln", (width,)),
        *(
            (f"encoder.layers.{layer}.{source}", f"blk.{layer}.{target}", shape)
            for layer in range(tower.num_hidden_layers)
            for source, target, shape in in_layer
        ),
    ]
    for source, target, shape in biased:
        yield Slot(f"{root}.{source}.weight", f"v.{target}.weight", shape, exact=len(shape) > 2)
        yield Slot(f"{root}.{source}.bias", f"v.{target}.bias", shape[:1])
    table = ((tower.image_size // patch) ** 2, width)
    positions = f"{root}.embeddings.position_embedding.weight"
    yield Slot(positions, "v.position_embd.weight", table, exact=True)
    shuffled = (config.text_config.hidden_size, width * config.scale_factor**2)
    yield Slot("model.connector.modality_projection.proj.weight", "mm.model.fc.weight", shuffled)
