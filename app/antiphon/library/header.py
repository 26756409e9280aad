"""Whether a file is a model to chat with, judged from its header before llama.cpp sees it."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from antiphon.core.errors import AntiphonError, Fix
from antiphon.library.gguf_check import check_gguf
from antiphon.library.gguf_layout import Scalar

_ENCODERS = ("bert", "embed", "t5encoder")


@dataclass(frozen=True, slots=True)
class ModelHeader:
    name: str
    architecture: str
    # 0 where the file does not say.
    trained_tokens: int
    # Of all its parts.
    size_bytes: int
    parameters: int
    # Every key that is not an array.
    metadata: Mapping[str, Scalar]


def check_chat_model(path: Path, *, skim: bool = False) -> ModelHeader:
    """Raises an AntiphonError that names what is wrong with the file. Skimming is for lists."""
    layout, size = check_gguf(path, skim=skim)
    metadata = layout.metadata
    parts = [(layout, size), *map(check_gguf, _later_parts(path, metadata))]
    architecture = str(metadata.get("general.architecture", ""))
    _check_purpose(path.name, architecture, metadata)
    if not architecture or not any(part.tensor_count for part, _size in parts):
        raise AntiphonError(
            "{name} is a GGUF file that holds no model, perhaps only a vocabulary or statistics.",
            "Choose the model's own file.",
            Fix.CHOOSE_MODEL,
            name=path.name,
        )
    return ModelHeader(
        name=str(metadata.get("general.name", "")).strip() or path.stem,
        architecture=architecture,
        trained_tokens=_count(metadata, f"{architecture}.context_length"),
        size_bytes=sum(size for _part, size in parts),
        parameters=sum(part.parameters for part, _size in parts),
        metadata=metadata,
    )


def is_adapter(metadata: Mapping[str, Scalar]) -> bool:
    return metadata.get("general.type") == "adapter" or "adapter.type" in metadata


def is_projector(metadata: Mapping[str, Scalar]) -> bool:
    purpose, architecture = metadata.get("general.type"), metadata.get("general.architecture")
    return purpose == "mmproj" or architecture == "clip"


def _check_purpose(name: str, architecture: str, metadata: Mapping[str, Scalar]) -> None:
    if is_adapter(metadata):
        raise AntiphonError(
            "{name} is a LoRA adapter, which only adjusts another model.",
            "Choose a full chat model.",
            Fix.CHOOSE_MODEL,
            name=name,
        )
    if is_projector(metadata):
        raise AntiphonError(
            "{name} is a projector, which only reads pictures or sound for another model.",
            "Choose the model that it came with: the file without “mmproj” in its name.",
            Fix.CHOOSE_MODEL,
            name=name,
        )
    pools = _count(metadata, f"{architecture}.pooling_type")
    if pools or any(mark in architecture for mark in _ENCODERS):
        raise AntiphonError(
            "{name} is an embedding model: it turns text into vectors, and cannot write replies.",
            "Choose a chat model. Their names often contain “instruct”, “chat” or “it”.",
            Fix.CHOOSE_MODEL,
            name=name,
        )


def _later_parts(path: Path, metadata: Mapping[str, Scalar]) -> Iterator[Path]:
    """llama.cpp finds the parts of a split model by their names alone."""
    number, count = _count(metadata, "split.no") + 1, _count(metadata, "split.count")
    if count < 2:
        return

    def ending(part: int) -> str:
        return f"-{part:05}-of-{count:05}.gguf"

    if not path.name.endswith(ending(number)):
        raise AntiphonError(
            "{name} is part {number} of {count} of a split model, but has been renamed.",
            "Restore the parts' names, and choose the one that ends in {ending}.",
            Fix.CHOOSE_MODEL,
            name=path.name,
            number=number,
            count=count,
            ending=ending(1),
        )
    stem = path.name.removesuffix(ending(number))
    if number > 1:
        raise AntiphonError(
            "{name} is part {number} of {count} of a split model.",
            "Choose the first part, {first}.",
            Fix.CHOOSE_MODEL,
            name=path.name,
            number=number,
            count=count,
            first=stem + ending(1),
        )
    for later in range(2, count + 1):
        part = path.with_name(stem + ending(later))
        if not part.exists():
            raise missing_part(part, later, count)
        yield part


def missing_part(part: Path, number: int, count: int) -> AntiphonError:
    return AntiphonError(
        "Part {number} of {count} of this split model is missing.",
        "Download {missing} into the same folder.",
        Fix.CHOOSE_MODEL,
        number=number,
        count=count,
        missing=part.name,
    )


def _count(metadata: Mapping[str, Scalar], key: str) -> int:
    value = metadata.get(key)
    return max(value, 0) if isinstance(value, int) else 0
