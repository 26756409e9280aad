"""The bytes of each tensor in a model's files."""

import ctypes
import os
from collections.abc import Iterable
from pathlib import Path

from antiphon.llama.backends import ggml_base
from antiphon.llama.handle import Handle

_FILE, _INDEX = ctypes.c_void_p, ctypes.c_int64


class _OpenParams(ctypes.Structure):
    _fields_ = (("no_alloc", ctypes.c_bool), ("context", ctypes.c_void_p))


_open = ctypes.CFUNCTYPE(_FILE, ctypes.c_char_p, _OpenParams)(("gguf_init_from_file", ggml_base))
_free = ctypes.CFUNCTYPE(None, _FILE)(("gguf_free", ggml_base))
_count = ctypes.CFUNCTYPE(_INDEX, _FILE)(("gguf_get_n_tensors", ggml_base))
_name = ctypes.CFUNCTYPE(ctypes.c_char_p, _FILE, _INDEX)(("gguf_get_tensor_name", ggml_base))
_size = ctypes.CFUNCTYPE(ctypes.c_size_t, _FILE, _INDEX)(("gguf_get_tensor_size", ggml_base))


def tensor_sizes(parts: Iterable[Path]) -> dict[str, int]:
    sizes = {}
    for part in parts:
        if file := _open(os.fsencode(part), _OpenParams(no_alloc=True)):
            with Handle(file, _free):
                for index in range(_count(file)):
                    sizes[_name(file, index).decode(errors="replace")] = _size(file, index)
    return sizes
