"""Which projector lets a model see pictures."""

from pathlib import Path

from antiphon.core.errors import AntiphonError
from antiphon.core.model import LoadOptions
from antiphon.library import file_names
from antiphon.library.gguf_check import check_gguf
from antiphon.library.places.ollama import projector_of_blob


def chosen_projector(model: Path, options: LoadOptions) -> Path | None:
    return (options.projector or projector_for(model)) if options.pictures else None


def projector_for(model: Path) -> Path | None:
    """Blocking, and never raises. A projector that could belong to another model is not taken."""
    if model.parent.name == "blobs":
        return projector_of_blob(model)
    found = _projector_in(model.parent, model)
    # Large repositories give each quantization a folder, and keep the projector above them.
    if found is None and file_names.quant_in(model.parent.name) == model.parent.name.upper():
        return _projector_in(model.parent.parent, model)
    return found


def _projector_in(folder: Path, model: Path) -> Path | None:
    try:
        names = [path.name for path in folder.iterdir() if not path.name.startswith(".")]
    except OSError:
        return None
    projectors = set(filter(file_names.names_projector, names))
    if not projectors or model.name in projectors:
        return None
    name = file_names.namesake_projector(model.name, projectors)
    models = set(filter(file_names.is_gguf, names)) - projectors | {model.name}
    if name is None and len(set(map(file_names.family, models))) == 1:
        name = file_names.best_projector(
            each
            for each in projectors
            if not file_names.family(each) or _widths_agree(model, folder / each)
        )
    return folder / name if name else None


def _widths_agree(model: Path, projector: Path) -> bool:
    try:
        ours, theirs = (check_gguf(path, skim=True)[0].metadata for path in (model, projector))
    except AntiphonError:
        return False
    width = ours.get(f"{ours.get('general.architecture')}.embedding_length")
    return width is not None and width == theirs.get("clip.vision.projection_dim")
