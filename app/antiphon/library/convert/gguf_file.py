"""Writing a GGUF file with one tensor in memory at a time."""

import math
from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from gguf import GGUFValueType, GGUFWriter
from numpy.typing import NDArray

Array = NDArray[Any]
Metadata = dict[str, str | int | float | bool | list[str] | list[int] | list[float]]


@dataclass(frozen=True, slots=True)
class Tensor:
    name: str
    shape: tuple[int, ...]
    dtype: np.dtype[Any]
    load: Callable[[], Array]


def write_gguf(path: Path, metadata: Metadata, tensors: Sequence[Tensor]) -> None:
    values = dict(metadata)
    with closing(GGUFWriter(path, str(values.pop("general.architecture")))) as writer:
        for key, value in values.items():
            # llama.cpp insists that counts are unsigned.
            unsigned = type(value) is int and value >= 0
            kind = GGUFValueType.UINT32 if unsigned else GGUFValueType.get_type(value)
            writer.add_key_value(key, value, kind)
        for tensor in tensors:
            size = math.prod(tensor.shape) * tensor.dtype.itemsize
            writer.add_tensor_info(tensor.name, tensor.shape, tensor.dtype, size)
        writer.write_header_to_file()
        writer.write_kv_data_to_file()
        writer.write_ti_data_to_file()
        for tensor in tensors:
            writer.write_tensor_data(tensor.load())
