"""Every model on this computer, as one list. These calls block on the disk."""

import os
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from antiphon.core.errors import AntiphonError, Problem
from antiphon.core.folders import Folders
from antiphon.library import file_names
from antiphon.library.gguf_check import check_gguf
from antiphon.library.header import (
    ModelHeader,
    check_chat_model,
    is_adapter,
    is_projector,
    missing_part,
)
from antiphon.library.pairing import projector_for
from antiphon.library.places.found import Found, Source, ggufs_in
from antiphon.library.places.other_apps import other_apps_models
from antiphon.library.shelf import read_shelf, require_folder


@dataclass(frozen=True, slots=True)
class LocalModel:
    """Has either a header or a problem."""

    name: str
    # The first part, which is the one to load.
    path: Path
    source: Source
    # The parts that are there.
    files: tuple[Path, ...]
    size_bytes: int
    header: ModelHeader | None = None
    problem: Problem | None = None
    projector: Path | None = None
    projector_bytes: int = 0

    @property
    def loaded_bytes(self) -> int:
        return self.size_bytes + self.projector_bytes

    @property
    def quant(self) -> str:
        if self.header is None:
            return ""
        stated = file_names.stated_quant(self.header.metadata)
        named = file_names.quant_in(self.name)
        # Mixes such as UD-Q4_K_XL have no number, and state the type that they started from.
        return named if not stated or named.endswith(("_XL", "_K_L")) else stated


def list_models(folders: Folders) -> list[LocalModel]:
    """By name, each name once. Projectors, adapters and forgotten models are left out."""
    shelf = read_shelf(folders)
    found = [*ggufs_in(folders.models, Source.OWN), *other_apps_models()]
    for folder in sorted(shelf.folders):
        found += ggufs_in(folder, Source.FOLDER)
    return [model for model in _examined(found) if model.path not in shelf.forgotten]


def list_folder(folder: Path, folders: Folders) -> list[LocalModel]:
    require_folder(folder)
    folder = folder.absolute()
    source = Source.OWN if folder.is_relative_to(folders.models) else Source.FOLDER
    return _examined(list(ggufs_in(folder, source)))


def models_by_name(folders: Folders) -> dict[str, Path]:
    """The usable ones."""
    return {model.name: model.path for model in list_models(folders) if model.header}


def find_model(wanted: str, folders: Folders) -> LocalModel:
    """`wanted` is a name from the list, or the path of any of a model's files."""
    models, path = list_models(folders), Path(os.path.abspath(wanted))  # noqa: PTH100
    if exact := [model for model in models if wanted == model.name or path in model.files]:
        return exact[0]
    if path.is_file():
        return _examine(Found(path, file_names.model_name(path.name), Source.FOLDER), paired=True)
    name = file_names.model_name(wanted).casefold()
    if len(alike := [model for model in models if model.name.casefold() == name]) == 1:
        return alike[0]
    raise AntiphonError(
        "There is no model called {name}.",
        "Give a name from “antiphon models list”, or the path of a file.",
        name=wanted,
    )


def _examined(found: list[Found]) -> list[LocalModel]:
    with_projector = {
        each.path.parent for each in found if file_names.names_projector(each.path.name)
    }
    models = (
        _examine(each, paired=not with_projector.isdisjoint(each.path.parents[:2]))
        for each in _distinct(found)
    )
    listed = _named_apart(model for model in models if not _is_accessory(model))
    return sorted(listed, key=lambda model: model.name.casefold())


def _distinct(found: list[Found]) -> Iterator[Found]:
    """One for each split model, and for each file that links lead to."""
    seen: set[str] = set()
    for each in found:
        first = each.path.with_name(file_names.first_part(each.path.name))
        if (real := os.path.realpath(first)) not in seen:
            seen.add(real)
            yield each


def _examine(found: Found, *, paired: bool) -> LocalModel:
    parts = [found.path.with_name(name) for name in file_names.part_names(found.path.name)]
    files = tuple(filter(os.path.lexists, parts))
    model = LocalModel(found.name, parts[0], found.source, files, sum(map(_size, files)))
    try:
        if len(parts) > 1 and parts[0] not in files:
            raise missing_part(parts[0], 1, len(parts))
        header = check_chat_model(parts[0], skim=True)
    except AntiphonError as error:
        return replace(model, problem=error.problem)
    projector = found.projector or (projector_for(parts[0]) if paired else None)
    extra = _size(projector) if projector else 0
    return replace(model, header=header, projector=projector, projector_bytes=extra)


def _is_accessory(model: LocalModel) -> bool:
    if model.problem:
        with suppress(AntiphonError):
            metadata = check_gguf(model.path, skim=True)[0].metadata
            return is_adapter(metadata) or is_projector(metadata)
    return False


def _named_apart(models: Iterable[LocalModel]) -> Iterator[LocalModel]:
    uses: Counter[str] = Counter()
    for model in models:
        uses[model.name] += 1
        count = uses[model.name]
        yield model if count == 1 else replace(model, name=f"{model.name} ({count})")


def _size(path: Path) -> int:
    try:
        return path.stat().st_size
    except OSError:
        return 0
