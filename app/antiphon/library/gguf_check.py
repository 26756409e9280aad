"""Whether one file is a whole GGUF that llama.cpp can read, and if not, why."""

import stat
from mmap import ACCESS_READ, mmap
from pathlib import Path

from antiphon.core.errors import AntiphonError, Fix
from antiphon.library.foreign_files import SNIFFED_BYTES, explain_foreign
from antiphon.library.gguf_layout import HeaderCutShort, HeaderDamaged, Layout, read_layout

_SIGNATURE = b"GGUF"
_VERSIONS = (2, 3)


def check_gguf(path: Path, *, skim: bool = False) -> tuple[Layout, int]:
    """Returns the file's layout and size."""
    try:
        size = _size_of_plain_file(path)
        with path.open("rb") as file, mmap(file.fileno(), 0, access=ACCESS_READ) as data:
            _check_start(path.name, data[:SNIFFED_BYTES])
            layout = read_layout(data, skim=skim)
    except (FileNotFoundError, NotADirectoryError):
        raise AntiphonError(
            "There is no file at {path}.",
            "Connect its drive if it is on one, or choose the model where it is now.",
            Fix.CHOOSE_MODEL,
            path=str(path),
        ) from None
    except (OSError, ValueError) as error:
        raise AntiphonError(
            "{name} cannot be read: {reason}.",
            "Check its permissions, and that its drive is connected.",
            Fix.CHOOSE_MODEL,
            name=path.name,
            reason=getattr(error, "strerror", None) or str(error),
        ) from None
    except HeaderCutShort:
        raise AntiphonError(
            "{name} is truncated: it ends inside its header.",
            "Let the download finish, or download it again.",
            Fix.CHOOSE_MODEL,
            name=path.name,
        ) from None
    except HeaderDamaged:
        raise AntiphonError(
            "{name} has a damaged header.", "Download it again.", Fix.CHOOSE_MODEL, name=path.name
        ) from None
    if size < layout.end:
        raise AntiphonError(
            "{name} is truncated: it has {size:,} of its {expected:,} bytes.",
            "Let the download finish, or download it again.",
            Fix.CHOOSE_MODEL,
            name=path.name,
            size=size,
            expected=layout.end,
        )
    return layout, size


def _size_of_plain_file(path: Path) -> int:
    status = path.stat()
    if stat.S_ISDIR(status.st_mode):
        raise AntiphonError(
            "{path} is a folder, not a model file.",
            "Choose a .gguf in it. Import safetensors (Model menu, or “antiphon models import”).",
            Fix.CHOOSE_MODEL,
            path=str(path),
        )
    if not stat.S_ISREG(status.st_mode):  # Opening a pipe would wait for ever.
        raise explain_foreign(path.name, b"")
    if not status.st_size:
        raise AntiphonError(
            "{name} is empty.",
            "Let the download finish, or download it again.",
            Fix.CHOOSE_MODEL,
            name=path.name,
        )
    return status.st_size


def _check_start(name: str, start: bytes) -> None:
    if not _SIGNATURE.startswith(start[:4]):
        raise explain_foreign(name, start)
    if len(start) < 8:
        raise HeaderCutShort
    version = int.from_bytes(start[4:8], "little")
    if 0 < int.from_bytes(start[4:8], "big") < 256:
        raise AntiphonError(
            "{name} was made for big-endian computers.",
            "Download the usual, little-endian GGUF of the model.",
            Fix.CHOOSE_MODEL,
            name=name,
        )
    if version not in _VERSIONS:
        raise AntiphonError(
            "{name} is GGUF version {version}, and Antiphon reads versions 2 and 3.",
            "Download a current GGUF of the model. A later version needs a newer Antiphon.",
            Fix.CHOOSE_MODEL,
            name=name,
            version=version,
        )
