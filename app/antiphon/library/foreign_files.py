"""Files that people mistake for a model, recognised by their first bytes."""

import re
from pathlib import Path

from antiphon.core.errors import AntiphonError, Fix

SNIFFED_BYTES = 512

_LFS_POINTER = re.compile(rb"version https://\S+/spec/v1\s")
_OLD_GGML = (b"lmgg", b"fmgg", b"tjgg", b"algg")
_ARCHIVES = (b"PK\x03\x04", b"\x1f\x8b", b"7z\xbc\xaf", b"Rar!", b"\x28\xb5\x2f\xfd")
_WEB_PAGE = re.compile(rb"<(!doctype html|html|head|body|\?xml)", re.IGNORECASE)


def refuse_lfs_pointer(path: Path) -> None:
    with path.open("rb") as file:
        if _LFS_POINTER.search(file.read(64)):
            raise _lfs_pointer(path.name)


def explain_foreign(name: str, start: bytes) -> AntiphonError:
    """`start` is the first SNIFFED_BYTES of a file that lacks the GGUF signature."""
    if _LFS_POINTER.search(start):
        return _lfs_pointer(name)
    if start[8:10] == b'{"':
        return AntiphonError(
            "{name} is a safetensors file, not a GGUF model.",
            "Import its folder (Model menu, or “antiphon models import”), or download a GGUF.",
            Fix.CHOOSE_MODEL,
            name=name,
        )
    if start.startswith(_OLD_GGML):
        return AntiphonError(
            "{name} is in the old GGML format, which llama.cpp no longer reads.",
            "Download a GGUF of the model.",
            Fix.CHOOSE_MODEL,
            name=name,
        )
    if start.startswith(_ARCHIVES):
        return AntiphonError(
            "{name} is a zip file, another archive or a PyTorch checkpoint, not a GGUF model.",
            "Unpack it if it holds a .gguf file, or download a GGUF of the model.",
            Fix.CHOOSE_MODEL,
            name=name,
        )
    if _WEB_PAGE.search(start):
        return AntiphonError(
            "{name} is a web page, not a GGUF model.",
            "Open the page in a browser and use its download button to save the model itself.",
            Fix.CHOOSE_MODEL,
            name=name,
        )
    return AntiphonError(
        "{name} is not a GGUF model.",
        "Choose a .gguf file. If this should be one, download it again.",
        Fix.CHOOSE_MODEL,
        name=name,
    )


def _lfs_pointer(name: str) -> AntiphonError:
    return AntiphonError(
        "{name} is only a Git LFS pointer to the real file.",
        "Run “git lfs pull” in its repository, or download the file itself.",
        Fix.CHOOSE_MODEL,
        name=name,
    )
