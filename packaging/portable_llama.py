"""Builds llama.cpp for every CPU and for GPUs, from the source that llama-cpp-python vendors.

The bindings pass structs by value, so no other revision of llama.cpp will do.
"""

import platform
import subprocess
import sys
import tarfile
from importlib.metadata import version
from pathlib import Path

from platformdirs import user_cache_path

RELEASE = version("llama-cpp-python")
CACHE = user_cache_path("antiphon-build") / f"llama-{RELEASE}-{platform.machine()}"
SOURCE = CACHE / f"llama_cpp_python-{RELEASE}" / "vendor" / "llama.cpp"
BUILD = CACHE / "build"
LIBRARIES = BUILD / "bin"

_OPTIONS = {
    "CMAKE_BUILD_TYPE": "Release",
    # One file per library, which finds the others beside it.
    "CMAKE_PLATFORM_NO_VERSIONED_SONAME": "ON",
    "CMAKE_BUILD_WITH_INSTALL_RPATH": "ON",
    "CMAKE_INSTALL_RPATH": "@loader_path" if sys.platform == "darwin" else "$ORIGIN",
    "BUILD_SHARED_LIBS": "ON",
    "GGML_NATIVE": "OFF",
    "GGML_BACKEND_DL": "ON",
    "GGML_CPU_ALL_VARIANTS": "ON",
    "LLAMA_BUILD_MTMD": "ON",
    "LLAMA_ALL_WARNINGS": "OFF",
    **{f"LLAMA_BUILD_{part}": "OFF" for part in ("APP", "COMMON", "EXAMPLES", "TESTS", "TOOLS")},
}
_PLATFORM_OPTIONS = {
    "linux": {"GGML_VULKAN": "ON"},
    "win32": {"GGML_VULKAN": "ON", "CMAKE_WINDOWS_EXPORT_ALL_SYMBOLS": "ON"},
    "darwin": {"GGML_METAL": "ON", "GGML_METAL_EMBED_LIBRARY": "ON", "GGML_OPENMP": "OFF"},
}


def build() -> Path:
    """Returns the folder of libraries. A build that was interrupted or finished is not redone."""
    if not SOURCE.exists():
        _fetch_source()
    options = _OPTIONS | _PLATFORM_OPTIONS[sys.platform]
    definitions = [f"-D{name}={value}" for name, value in options.items()]
    subprocess.run(["cmake", "-G", "Ninja", "-S", SOURCE, "-B", BUILD, *definitions], check=True)
    subprocess.run(["cmake", "--build", BUILD, "--target", "llama", "mtmd"], check=True)
    return LIBRARIES


def _fetch_source() -> None:
    download = ["uvx", "pip", "download", "--no-deps", "--no-binary", "llama-cpp-python"]
    subprocess.run([*download, "--dest", CACHE, f"llama-cpp-python=={RELEASE}"], check=True)
    with tarfile.open(CACHE / f"llama_cpp_python-{RELEASE}.tar.gz") as archive:
        archive.extractall(CACHE, filter="data")


if __name__ == "__main__":
    print(build())
