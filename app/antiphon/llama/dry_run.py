"""A model that llama.cpp lays out without reading or allocating it, to learn what it would take."""

import ctypes
import re
from collections.abc import Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

from antiphon.core.memory import Allocation
from antiphon.core.model import Adapter, LoadMode, LoadOptions
from antiphon.core.progress import Watch
from antiphon.llama.backends import ggml_base
from antiphon.llama.buffers import allocation_in, layers_on_gpu
from antiphon.llama.cache_sizes import CacheSizes
from antiphon.llama.context_setup import SMALLEST_POOL, new_context
from antiphon.llama.model import Model
from antiphon.llama.tensor_sizes import tensor_sizes

_EMBEDDINGS = "token_embd.weight"
_OVERRIDDEN = re.compile(r"buffer type overridden to (\S+)")
_BLOCK = re.compile(r"blk\.(\d+)\.")


class _Override(ctypes.Structure):
    _fields_ = (("pattern", ctypes.c_char_p), ("buffer_type", ctypes.c_void_p))


_cpu_buffers = ctypes.CFUNCTYPE(ctypes.c_void_p)(("ggml_backend_cpu_buffer_type", ggml_base))
# Changes nothing on the CPU, but has llama.cpp log whether it would repack a second copy.
_LOG_EMBEDDINGS = (_Override * 2)(_Override(rb"^token_embd\.weight$", _cpu_buffers()))


class DryModel(Model):
    def __init__(
        self, path: Path, gpu_layers: int | None, adapters: Sequence[Adapter] = ()
    ) -> None:
        super().__init__(path, gpu_layers, Watch(), LoadMode.READ, adapters)

    def cache_sizes(self, options: LoadOptions) -> CacheSizes:
        return CacheSizes.from_log(self._context_log(SMALLEST_POOL, 1, options))

    def allocation(self, cells: int, sequences: int, options: LoadOptions) -> Allocation:
        lines = [*self.log_lines, *self._context_log(cells, sequences, options)]
        return allocation_in(lines, *self._weights)

    @cached_property
    def _weights(self) -> tuple[int, int]:
        return place_weights(tensor_sizes(self.files.parts), self.log_lines)

    def _context_log(self, cells: int, sequences: int, options: LoadOptions) -> list[str]:
        context, lines = new_context(self, cells, sequences, 1, options)
        context.close()
        return lines

    def _params(self, gpu_layers: int, mode: LoadMode) -> Any:
        params = super()._params(gpu_layers, mode)
        params.no_alloc = True
        if not gpu_layers:
            params.tensor_buft_overrides = ctypes.addressof(_LOG_EMBEDDINGS)
        return params


def place_weights(sizes: Mapping[str, int], log_lines: Sequence[str]) -> tuple[int, int]:
    """Bytes in RAM and in VRAM."""
    log = "\n".join(log_lines)
    on_gpu = layers_on_gpu(log_lines)
    output_on_gpu = on_gpu[max(on_gpu)]
    ram = vram = 0
    for name, size in sizes.items():
        block = _BLOCK.match(name)
        if on_gpu.get(int(block[1])) if block else output_on_gpu and name.startswith("output"):
            vram += size
        else:
            ram += size
    # Embeddings that also serve as the output are held twice if the two uses differ in place.
    if log.count(f"loading tensor {_EMBEDDINGS}") > 1:
        vram += sizes[_EMBEDDINGS] if output_on_gpu else 0
        ram += sizes[_EMBEDDINGS] if len(set(_OVERRIDDEN.findall(log))) > 1 else 0
    return ram, vram
