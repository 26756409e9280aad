"""From safetensors, on the hub or in a folder, to a GGUF file in the models folder."""

import shutil
from pathlib import Path

from antiphon.core.errors import AntiphonError
from antiphon.core.progress import Stage, Watch
from antiphon.library.hub.records import Repository
from antiphon.library.hub.reference import parse_reference
from antiphon.library.orders import Order, Task, claimed
from antiphon.library.shelf import require_folder
from antiphon.library.stages import Stages, check_quant, staged
from antiphon.library.workshop import publish, require_room
from antiphon.llama.quantize import BITS_PER_WEIGHT, quantize

UNQUANTIZED = "F16"
QUANTS = (UNQUANTIZED, *BITS_PER_WEIGHT)


def import_model(source: str, quant: str, models: Path, watch: Watch) -> Path:
    """`source` is a folder or a hub repository. Raises AntiphonError or WorkCancelled."""
    check_quant(quant, QUANTS)
    folder = Path(source)
    if folder.is_file():
        raise AntiphonError(
            "{name} is a file.",
            "Give the folder with config.json and the safetensors. A GGUF needs no import.",
            name=folder.name,
        )
    if folder.is_dir():
        with staged(models, watch) as stages:
            return _convert(stages, folder, _folder_name(folder), quant)
    if folder.is_absolute() or source.startswith("."):
        require_folder(folder)
    from antiphon.library.hub.download import from_repository

    reference = parse_reference(source)
    with claimed(Order(Task.IMPORT, source, quant), models) as held:
        return from_repository(
            reference, lambda found: import_repository(found, quant, models, held, watch), watch
        )


def import_repository(
    repository: Repository, quant: str, models: Path, held: Path, watch: Watch
) -> Path:
    """`held` keeps what has been downloaded, for another try."""
    from antiphon.library.convert import checkpoint
    from antiphon.library.hub.download import download

    folder, files = held / "files", {file.path: file for file in repository.files}
    described = {files[name]: folder / name for name in files.keys() & checkpoint.DESCRIPTION_FILES}
    download(repository, described, held, Watch(cancelled=watch.cancelled))
    with staged(models, watch) as stages:
        plan = stages.run(Stage.CHECKING, 0, checkpoint.plan, folder, frozenset(files))
        weights = {files[name]: folder / name for name in plan.weight_files}
        download(repository, weights, held, watch, room_after_bytes=plan.f16_bytes)
        name = repository.name.partition("/")[2]
        return _convert(stages, folder, name, quant, is_disposable=True)


def file_name(name: str, quant: str) -> str:
    return f"{name}-{quant}.gguf"


def _folder_name(folder: Path) -> str:
    folder = folder.resolve()
    # The hub's own cache keeps a model in models--OWNER--NAME/snapshots/COMMIT.
    if folder.parent.name == "snapshots" and folder.parent.parent.name.startswith("models--"):
        return folder.parent.parent.name.rpartition("--")[2]
    return folder.name


def _convert(
    stages: Stages, folder: Path, name: str, quant: str, *, is_disposable: bool = False
) -> Path:
    from antiphon.library.convert import checkpoint

    present = frozenset(path.name for path in folder.iterdir())
    size = stages.run(Stage.CHECKING, 0, checkpoint.plan, folder, present).f16_bytes
    quantized_size = round(size * BITS_PER_WEIGHT.get(quant, 0) / 16)
    # A download is deleted before quantizing, so the two never need room together.
    require_room(stages.scratch, size if is_disposable else size + quantized_size)
    made = converted = stages.scratch / "converted"
    stages.run(Stage.CONVERTING, size, checkpoint.convert, folder, present, name, converted)
    if is_disposable:
        shutil.rmtree(folder, ignore_errors=True)
    if quant != UNQUANTIZED:
        made = stages.scratch / "quantized"
        stages.run(Stage.QUANTIZING, quantized_size, quantize, converted, made, quant)
    if (projector := checkpoint.projector_beside(converted)).exists():
        publish(projector, stages.scratch.with_name(file_name(f"mmproj-{name}", UNQUANTIZED)))
    return publish(made, stages.scratch.with_name(file_name(name, quant)))
