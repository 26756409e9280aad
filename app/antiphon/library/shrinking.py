"""A smaller copy of a GGUF model, in the models folder."""

import re
import shutil
from pathlib import Path

from antiphon.core.errors import AntiphonError
from antiphon.core.progress import Stage, Watch
from antiphon.library import file_names
from antiphon.library.header import ModelHeader, check_chat_model
from antiphon.library.importer import file_name
from antiphon.library.pairing import projector_for
from antiphon.library.stages import check_quant, staged
from antiphon.library.workshop import publish, require_room
from antiphon.llama.quantize import BITS_PER_WEIGHT, quantize


def smaller_quants(header: ModelHeader) -> dict[str, int]:
    """With the size that each would have, roughly."""
    sizes = {quant: round(header.parameters * bits / 8) for quant, bits in BITS_PER_WEIGHT.items()}
    own = file_names.stated_quant(header.metadata)
    return {
        quant: size for quant, size in sizes.items() if size < header.size_bytes and quant != own
    }


def quantize_model(source: Path, quant: str, models: Path, watch: Watch) -> Path:
    """The source is only read. Raises AntiphonError or WorkCancelled."""
    check_quant(quant, tuple(BITS_PER_WEIGHT))
    header = check_chat_model(source)
    if not (size := smaller_quants(header).get(quant)):
        raise AntiphonError(
            "{quant} would not make {name} smaller, and cannot bring back lost precision.",
            "Choose a type with fewer bits, or start from the F16 model.",
            quant=quant,
            name=source.name,
        )
    name = _base_name(source, header)
    with staged(models, watch) as stages:
        require_room(stages.scratch, size)
        made = stages.scratch / "quantized"
        stages.run(Stage.QUANTIZING, size, quantize, source, made, quant)
        is_own = source.is_relative_to(models)
        folder = source.parent if is_own else models
        if not is_own and (projector := projector_for(source)):
            copy = shutil.copyfile(projector, stages.scratch / "projector")
            publish(copy, folder / f"mmproj-{name}.gguf")
        return publish(made, folder / file_name(name, quant))


def _base_name(source: Path, header: ModelHeader) -> str:
    """Ollama's and Jan's files have no name of their own."""
    if file_names.is_gguf(source.name) and file_names.family(source.name):
        return file_names.without_quant(file_names.model_name(source.name))
    return "-".join(re.findall(r"\w+(?:\.\w+)*", header.name))[:100] or "model"
