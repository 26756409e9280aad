"""Loads ggml's back ends, and says which ones this machine can use.

An installed llama-cpp-python has its back ends linked in. The bundle has them as modules, one for
each generation of CPU and one for GPUs, of which ggml takes the best that will run.
"""

import ctypes
import os
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from llama_cpp import llama_cpp
from llama_cpp._ctypes_extensions import load_shared_library

from antiphon.core.errors import Problem

_FOLDER = Path(llama_cpp._base_path)
ggml: Any
ggml_base: Any
if sys.platform == "win32":
    # It finds a function only in the library that defines it.
    ggml, ggml_base = (load_shared_library(name, _FOLDER) for name in ("ggml", "ggml-base"))
else:
    # Wheels hold copies in place of links, so opening ggml by name would load a second one.
    ggml = ggml_base = llama_cpp._lib

_GPU_DEVICE_TYPES = (1, 2)  # Discrete and integrated, in ggml-backend.h.
_NOT_FOR_GPUS = {"CPU", "BLAS", "RPC"}


@dataclass(frozen=True, slots=True)
class Backends:
    names: tuple[str, ...]  # Such as ("Vulkan", "CPU").
    cpu_features: tuple[str, ...]  # Of the CPU code in use, such as ("AVX2", "FMA").
    why_no_gpu: Problem | None


def load_backends() -> Backends:
    """Must precede llama_backend_init, which would load modules from the working directory."""
    if not ggml.ggml_backend_reg_count():
        ggml.ggml_backend_load_all_from_path(os.fsencode(_FOLDER))
    registry_at = ctypes.CFUNCTYPE(ctypes.c_void_p, ctypes.c_size_t)(("ggml_backend_reg_get", ggml))
    name_of = ctypes.CFUNCTYPE(ctypes.c_char_p, ctypes.c_void_p)(
        ("ggml_backend_reg_name", ggml_base)
    )
    names = tuple(name_of(registry_at(n)).decode() for n in range(ggml.ggml_backend_reg_count()))
    return Backends(names, _cpu_features(), None if _has_gpu() else _why_no_gpu(names))


def _has_gpu() -> bool:
    first_of = ctypes.CFUNCTYPE(ctypes.c_void_p, ctypes.c_int)(("ggml_backend_dev_by_type", ggml))
    return any(first_of(kind) for kind in _GPU_DEVICE_TYPES)


def _cpu_features() -> tuple[str, ...]:
    """The summary reads `Vulkan : ... | CPU : AVX = 1 | AVX2 = 1 | `."""
    summary: str = llama_cpp.llama_print_system_info().decode()
    entries = summary.partition("CPU : ")[2].split(" | ")
    return tuple(entry.removesuffix(" = 1") for entry in entries if entry.endswith(" = 1"))


def _why_no_gpu(names: tuple[str, ...]) -> Problem:
    if started := [name for name in names if name not in _NOT_FOR_GPUS]:
        return Problem(
            "Models run on the CPU, because {backend} found no GPU that it can use.",
            "If this computer has one, update its graphics driver.",
            values={"backend": started[0]},
        )
    if any(_FOLDER.glob("*ggml-vulkan.*")):
        return Problem(
            "Models run on the CPU, because no Vulkan driver could be started.",
            "To use a GPU, install a graphics driver with Vulkan 1.2 or later.",
        )
    return Problem(
        "Models run on the CPU, because this copy of llama.cpp was built without GPU support.",
        "To use a GPU, run the Antiphon bundle, or build llama-cpp-python for your GPU.",
    )
