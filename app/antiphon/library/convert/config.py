"""config.json: which models convert correctly, and their hyperparameters."""

from pathlib import Path
from typing import Annotated, Any, ClassVar

from pydantic import AliasChoices, Field, PositiveFloat

from antiphon.library.convert.gguf_file import Metadata
from antiphon.library.convert.json_files import Record, damaged_file, read_json, unsupported
from antiphon.library.convert.rope import Rope

Count = Annotated[int, Field(gt=0, lt=2**31)]

_ARCHITECTURES = {"LlamaForCausalLM", "LLaMAForCausalLM", "MistralForCausalLM"}
_VISION_ARCHITECTURES = {"Idefics3ForConditionalGeneration", "SmolVLMForConditionalGeneration"}


class _Kind(Record, frozen=True):
    architectures: list[str] = Field(default_factory=list)
    model_type: str = "unnamed"
    quantization_config: dict[str, Any] | None = None
    hidden_act: str = "silu"


class LlamaConfig(Record, frozen=True):
    """The defaults are those of Transformers."""

    # How the names of its tensors begin.
    root: ClassVar[str] = "model"

    model_type: str = "llama"
    vocab_size: int = Field(gt=0, le=2**22)
    hidden_size: Count
    intermediate_size: Count
    num_hidden_layers: int = Field(gt=0, le=512)  # llama.cpp's limit
    num_attention_heads: Count
    num_key_value_heads: Count | None = None
    head_dim: Count | None = None
    max_position_embeddings: Count = 2048
    sliding_window: Count | None = None
    rms_norm_eps: PositiveFloat = 1e-6
    attention_bias: bool = False
    mlp_bias: bool = False
    tie_word_embeddings: bool = False
    rope_theta: PositiveFloat = 10_000.0
    partial_rotary_factor: float = 1.0
    rope: Rope = Field(Rope(), validation_alias=AliasChoices("rope_scaling", "rope_parameters"))
    bos_token_id: int | None = None
    eos_token_id: int | list[int] = Field(default_factory=list)

    @property
    def kv_heads(self) -> int:
        return self.num_key_value_heads or self.num_attention_heads

    @property
    def head_size(self) -> int:
        return self.head_dim or self.hidden_size // self.num_attention_heads

    @property
    def rope_base(self) -> float:
        return self.rope.rope_theta or self.rope_theta

    def metadata(self) -> Metadata:
        trained = self.max_position_embeddings
        # ggml's llama attends to everything, which equals a sliding window only inside it.
        if self.model_type == "mistral" and self.sliding_window:
            trained = min(trained, self.sliding_window)
        values: Metadata = {
            "vocab_size": self.vocab_size,
            "context_length": trained,
            "embedding_length": self.hidden_size,
            "feed_forward_length": self.intermediate_size,
            "block_count": self.num_hidden_layers,
            "attention.head_count": self.num_attention_heads,
            "attention.head_count_kv": self.kv_heads,
            "attention.key_length": self.head_size,
            "attention.value_length": self.head_size,
            "attention.layer_norm_rms_epsilon": self.rms_norm_eps,
            "rope.dimension_count": self.head_size,
            "rope.freq_base": self.rope_base,
            **self.rope.metadata(self.max_position_embeddings),
        }
        return {f"llama.{key}": value for key, value in values.items()}


class VisionTextConfig(LlamaConfig, frozen=True):
    """The language model inside a vision checkpoint."""

    root: ClassVar[str] = "model.text_model"


class _VisionKind(Record, frozen=True):
    text_config: _Kind


class _VisionConfig(Record, frozen=True):
    text_config: VisionTextConfig


def read_config(folder: Path) -> LlamaConfig:
    path = folder / "config.json"
    kind = read_json(path, _Kind)
    if has_vision := bool(_VISION_ARCHITECTURES.intersection(kind.architectures)):
        kind = read_json(path, _VisionKind).text_config.model_copy(
            update={"architectures": [], "quantization_config": kind.quantization_config}
        )
    if not (_ARCHITECTURES.intersection(kind.architectures) or _is_bare_llama(kind)):
        raise unsupported(f"architecture {', '.join(kind.architectures) or kind.model_type}")
    if kind.quantization_config:
        raise unsupported(f"quantization_config {kind.quantization_config.get('quant_method')}")
    if kind.hidden_act not in ("silu", "swish"):
        raise unsupported(f"hidden_act {kind.hidden_act}")
    config = (
        read_json(path, _VisionConfig).text_config if has_vision else read_json(path, LlamaConfig)
    )
    if config.partial_rotary_factor != 1:
        raise unsupported(f"partial_rotary_factor {config.partial_rotary_factor}")
    if config.num_attention_heads % config.kv_heads or config.head_size % 2 or not config.head_size:
        raise damaged_file(path.name, "the head counts and sizes do not fit together")
    config.rope.check()
    return config


def _is_bare_llama(kind: _Kind) -> bool:
    return not kind.architectures and kind.model_type == "llama"
