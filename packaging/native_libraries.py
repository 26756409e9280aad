"""Which native libraries go into the bundle."""

import re
import subprocess
import sys
from collections.abc import Iterator
from importlib.metadata import distribution
from pathlib import Path

# The name in the bundle, the source, and the kind.
Entry = tuple[str, str, str]

_LLAMA_FOLDER = "llama_cpp/lib"
# Graphics drivers load into the app's process, and need the machine's own copies of these, which
# may be newer than the builder's. Fonts are set up for the machine's own fontconfig.
_THE_MACHINES_OWN = re.compile(
    r"lib(X11|X11-xcb|Xau|Xdmcp|brotli\w+|bsd|expat|fontconfig|freetype|gcc_s|md|png16|stdc\+\+"
    r"|vulkan|xcb|z|zstd)\.so\.\d+|vulkan-1\.dll"
)
# Python's own, if it was compiled with debugging symbols. Stripping breaks some wheels' libraries.
_WORTH_STRIPPING = re.compile(r"libpython.*|.*/lib-dynload/.*")


def llama_libraries(portable: Path | None) -> list[tuple[str, str]]:
    """ctypes and ggml open these by name, where the analysis cannot see them."""
    folder = portable or Path(distribution("llama-cpp-python").locate_file("llama_cpp/lib"))
    # Linux opens NAME.so, which links to NAME.so.1. NAME.so.1.0.0 is a copy that nothing opens.
    patterns = ("*.dll", "*.dylib", "*.so", "*.so.[0-9]")
    return [(str(path), _LLAMA_FOLDER) for pattern in patterns for path in folder.glob(pattern)]


def for_any_machine(binaries: list[Entry], scratch: Path) -> list[Entry]:
    wanted = [entry for entry in binaries if not _THE_MACHINES_OWN.fullmatch(entry[0])]
    return [_slimmed(entry, scratch) for entry in _llama_once(wanted)]


def _llama_once(binaries: list[Entry]) -> Iterator[Entry]:
    """The analysis adds copies at the top, and a second ggml would know of no back end."""
    names = {Path(name).as_posix() for name, _, _ in binaries}
    for name, source, kind in binaries:
        if (original := f"{_LLAMA_FOLDER}/{name}") not in names:
            yield name, source, kind
        elif sys.platform != "win32":
            yield name, original, "SYMLINK"


def _slimmed(entry: Entry, scratch: Path) -> Entry:
    name, source, kind = entry
    if sys.platform != "linux" or kind == "SYMLINK" or not _WORTH_STRIPPING.fullmatch(name):
        return entry
    stripped = scratch / Path(name).name
    subprocess.run(["strip", "--strip-debug", "-o", stripped, source], check=True)
    return name, str(stripped), kind
