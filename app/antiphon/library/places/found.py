"""Files that may be models, before their headers are read."""

import os
from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path

from antiphon.library.file_names import is_gguf, model_name

# Deeper than any app's layout, and a bound on adding a whole drive.
_MOST_DEPTH = 8
# How GPT4All marks a download that is under way.
_UNFINISHED = "incomplete-"


class Source(StrEnum):
    OWN = "Antiphon"
    FOLDER = "Folder"
    LM_STUDIO = "LM Studio"
    OLLAMA = "Ollama"
    JAN = "Jan"
    GPT4ALL = "GPT4All"
    LLAMA_CPP = "llama.cpp"
    HUGGING_FACE = "Hugging Face"


@dataclass(frozen=True, slots=True)
class Found:
    path: Path
    name: str
    source: Source
    projector: Path | None = None


def ggufs_in(folder: Path, source: Source) -> Iterator[Found]:
    for path in files_in(folder):
        if is_gguf(path.name) and not path.name.startswith(_UNFINISHED):
            yield Found(path, model_name(path.name), source)


def files_in(top: Path) -> Iterator[Path]:
    """Follows links, once each. Hidden and unreadable folders are passed over."""
    seen: set[str] = set()
    for parent, folders, names in os.walk(top, followlinks=True):
        real, folder = os.path.realpath(parent), Path(parent)
        if real in seen or len(folder.parts) - len(top.parts) > _MOST_DEPTH:
            folders.clear()
            continue
        seen.add(real)
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        yield from (folder / name for name in sorted(names) if not name.startswith("."))


def from_environment(*variables: str) -> list[Path]:
    return [Path(value).expanduser() for name in variables if (value := os.environ.get(name))]
