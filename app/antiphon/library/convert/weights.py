"""Safetensors files: checked against the configuration first, then read one tensor at a time."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import ml_dtypes  # noqa: F401  It teaches numpy, and so safetensors, about bfloat16.
import numpy as np
from safetensors import SafetensorError, safe_open

from antiphon.core.errors import AntiphonError
from antiphon.library.convert.config import LlamaConfig, VisionTextConfig
from antiphon.library.convert.gguf_file import Array, Tensor
from antiphon.library.convert.json_files import damaged_file, unsupported
from antiphon.library.convert.layout import Slot, slots
from antiphon.library.convert.rope import interleave
from antiphon.library.foreign_files import refuse_lfs_pointer

# Old checkpoints store this, though it follows from the configuration.
_DERIVED = "rotary_emb.inv_freq"
_VISION = ("model.vision_model.", "model.connector.")


@dataclass(frozen=True, slots=True)
class _Stored:
    path: Path
    shape: tuple[int, ...]
    dtype: str


def tensors(config: LlamaConfig, files: Sequence[Path]) -> list[Tensor]:
    stored = _stored_in(files)
    if isinstance(config, VisionTextConfig):
        stored = {name: entry for name, entry in stored.items() if not name.startswith(_VISION)}
    result = _filled(slots(config), stored, config.head_size)
    if config.rope.kind == "llama3":
        divisors = config.rope.frequency_divisors(config.rope_base, config.head_size)
        result.append(Tensor("rope_freqs.weight", divisors.shape, divisors.dtype, divisors.copy))
    return result


def vision_tensors(wanted: Iterable[Slot], files: Sequence[Path]) -> list[Tensor]:
    stored = {name: entry for name, entry in _stored_in(files).items() if name.startswith(_VISION)}
    return _filled(wanted, stored, head_size=0)


def _stored_in(files: Sequence[Path]) -> dict[str, _Stored]:
    return {name: entry for path in files for name, entry in _contents(path).items()}


def _filled(wanted: Iterable[Slot], stored: dict[str, _Stored], head_size: int) -> list[Tensor]:
    result = []
    for slot in wanted:
        entry = stored.pop(slot.source, None)
        if entry is None and not slot.required:
            continue
        if entry is None or entry.shape != slot.shape:
            raise AntiphonError(
                "config.json calls for {tensor} of shape {shape}, which the weights do not hold.",
                "Check that all of the files belong to the same model.",
                tensor=slot.source,
                shape=str(list(slot.shape)),
            )
        if entry.dtype not in ("BF16", "F16", "F32"):
            raise unsupported(f"{entry.dtype} weights ({slot.source})")
        # ggml computes norms and biases in F32 only.
        dtype = np.dtype("float16" if len(slot.shape) > 1 and not slot.exact else "float32")
        load = partial(_load, entry.path, slot, dtype, head_size)
        result.append(Tensor(slot.target, slot.shape, dtype, load))
    if unknown := [name for name in stored if not name.endswith(_DERIVED)]:
        raise unsupported(f"tensor {min(unknown)}")
    return result


def _contents(path: Path) -> dict[str, _Stored]:
    refuse_lfs_pointer(path)
    try:
        with safe_open(path, "numpy") as file:
            names = file.keys()
            views = {name: file.get_slice(name) for name in names}
            return {
                name: _Stored(path, tuple(view.get_shape()), view.get_dtype())
                for name, view in views.items()
            }
    except SafetensorError as error:
        raise damaged_file(path.name, str(error)) from None


def _load(path: Path, slot: Slot, dtype: np.dtype[np.generic], head_size: int) -> Array:
    # Opened anew each time, so that the pages already read do not stay mapped.
    with safe_open(path, "numpy") as file, np.errstate(over="ignore", invalid="ignore"):
        values: Array = file.get_tensor(slot.source).astype(dtype, copy=False)
    if not np.isfinite(values).all():
        raise unsupported(f"values that F16 cannot hold ({slot.source})")
    return interleave(values, head_size) if slot.rotary else values
