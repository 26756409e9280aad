"""Taking a model off the list. Only Antiphon's own files are ever touched."""

from pathlib import Path

from antiphon.core.errors import AntiphonError
from antiphon.core.folders import Folders
from antiphon.library.listing import LocalModel, list_folder
from antiphon.library.places.found import Source
from antiphon.library.shelf import forget


def files_to_trash(model: LocalModel, folders: Folders) -> list[Path]:
    """None for a model that will only be forgotten. A projector goes with its last model."""
    own = folders.models.resolve()
    # A linked folder inside Antiphon's own is usually another app's.
    if model.source != Source.OWN or not model.path.parent.resolve().is_relative_to(own):
        return []
    if model.projector is None:
        return list(model.files)
    others = (
        each for each in list_folder(model.projector.parent, folders) if each.path != model.path
    )
    shared = any(other.projector == model.projector for other in others)
    return [*model.files] if shared else [*model.files, model.projector]


def remove_model(model: LocalModel, folders: Folders) -> None:
    from send2trash import send2trash

    if not (files := files_to_trash(model, folders)):
        forget(folders, model.path)
        return
    try:
        send2trash(files)
    except OSError as error:
        raise AntiphonError(
            "{name} could not be moved to the trash: {reason}.",
            "Close any program that uses it, or delete it yourself from {folder}.",
            name=model.name,
            reason=error.strerror or str(error),
            folder=str(model.path.parent),
        ) from None
