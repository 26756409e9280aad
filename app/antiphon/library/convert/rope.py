"""Rotary position embeddings: their scaling, and ggml's order of rows."""

import numpy as np
from pydantic import AliasChoices, Field, PositiveFloat

from antiphon.library.convert.gguf_file import Array, Metadata
from antiphon.library.convert.json_files import Record, damaged_file, unsupported

# llama.cpp takes these from the context, not from the file, so only their defaults are safe.
_YARN_DEFAULTS = {"beta_fast": 32, "beta_slow": 1, "truncate": True, "partial_rotary_factor": 1}
_HARMLESS = {"type", "finetuned"}


class Rope(Record, frozen=True, extra="allow"):
    kind: str = Field(default="default", validation_alias=AliasChoices("rope_type", "type"))
    rope_theta: PositiveFloat | None = None
    factor: PositiveFloat = 1.0
    original_max_position_embeddings: int | None = Field(default=None, gt=0, lt=2**31)
    low_freq_factor: PositiveFloat = 1.0
    high_freq_factor: PositiveFloat = 4.0

    def check(self) -> None:
        # Dynamic scaling starts only past the trained length, which is the file's context.
        if self.kind not in ("default", "dynamic", "linear", "yarn", "llama3"):
            raise unsupported(f"rope_type {self.kind}")
        for key, value in (self.model_extra or {}).items():
            if key not in _HARMLESS and _YARN_DEFAULTS.get(key) != value:
                raise unsupported(f"rope_scaling {key} {value}")
        if self.high_freq_factor <= self.low_freq_factor:
            raise damaged_file("config.json", "high_freq_factor must exceed low_freq_factor")

    def metadata(self, trained_tokens: int) -> Metadata:
        if self.kind not in ("linear", "yarn"):
            return {}
        values: Metadata = {"rope.scaling.type": self.kind, "rope.scaling.factor": self.factor}
        if self.kind == "yarn":
            original = self.original_max_position_embeddings or trained_tokens
            values["rope.scaling.original_context_length"] = original
        return values

    def frequency_divisors(self, base: float, head_size: int) -> Array:
        """Llama 3 slows its long waves by `factor`, keeps the short ones, and blends between."""
        frequencies = base ** -(np.arange(0, head_size, 2) / head_size)
        turns = (self.original_max_position_embeddings or 8192) * frequencies / (2 * np.pi)
        kept = np.interp(turns, [self.low_freq_factor, self.high_freq_factor], [0, 1])
        return np.asarray(1 / (kept + (1 - kept) / self.factor), np.float32)


def interleave(rows: Array, head_size: int) -> Array:
    """Transformers rotates row i of a head with row i + half; ggml rotates neighbours."""
    halves = rows.reshape(-1, 2, head_size // 2, *rows.shape[1:])
    return halves.swapaxes(1, 2).reshape(rows.shape)
