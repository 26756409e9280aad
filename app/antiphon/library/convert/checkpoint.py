"""A whole checkpoint: judged by its small files before any weights are needed, then converted."""

import math
from dataclasses import dataclass
from pathlib import Path

from gguf import LlamaFileType
from pydantic import Field, NonNegativeFloat

from antiphon.library.convert.config import LlamaConfig, VisionTextConfig, read_config
from antiphon.library.convert.gguf_file import Metadata, write_gguf
from antiphon.library.convert.json_files import Record, missing_file, read_json
from antiphon.library.convert.layout import slots
from antiphon.library.convert.vision.idefics import ProjectorPlan, plan_projector
from antiphon.library.convert.vocabulary import vocabulary
from antiphon.library.convert.weights import tensors

_WEIGHTS = "model.safetensors"
_SHARD_INDEX = "model.safetensors.index.json"

DESCRIPTION_FILES = frozenset(
    {
        "config.json",
        "generation_config.json",
        "preprocessor_config.json",
        "tokenizer.json",
        "tokenizer_config.json",
        "chat_template.jinja",
        _SHARD_INDEX,
    }
)


class _ShardIndex(Record, frozen=True):
    weight_map: dict[str, str]


class _Generation(Record, frozen=True):
    temp: NonNegativeFloat | None = Field(None, alias="temperature")
    top_k: int | None = Field(None, ge=-1, lt=2**31)
    top_p: NonNegativeFloat | None = None
    min_p: NonNegativeFloat | None = None
    penalty_repeat: NonNegativeFloat | None = Field(None, alias="repetition_penalty")
    eos_token_id: int | list[int] | None = Field(None, exclude=True)


@dataclass(frozen=True, slots=True)
class Plan:
    weight_files: list[str]
    f16_bytes: int


def plan(folder: Path, available: frozenset[str]) -> Plan:
    """Needs only the DESCRIPTION_FILES in `folder`; `available` names all that can be had."""
    config = read_config(folder)
    _metadata(folder, config)
    projector = _projector(folder, config)
    wanted = [*slots(config), *(projector.slots if projector else ())]
    weights = sum(math.prod(slot.shape) for slot in wanted if slot.required)
    return Plan(_weight_files(folder, available), 2 * weights)


def convert(folder: Path, available: frozenset[str], name: str, target: Path) -> None:
    """A vision model's projector goes to `projector_beside(target)`."""
    config = read_config(folder)
    files = [folder / file for file in _weight_files(folder, available)]
    write_gguf(target, {"general.name": name, **_metadata(folder, config)}, tensors(config, files))
    if projector := _projector(folder, config):
        projector.write(name, files, projector_beside(target))


def projector_beside(target: Path) -> Path:
    return target.with_name(f"mmproj-{target.name}")


def _projector(folder: Path, config: LlamaConfig) -> ProjectorPlan | None:
    return plan_projector(folder) if isinstance(config, VisionTextConfig) else None


def _weight_files(folder: Path, available: frozenset[str]) -> list[str]:
    files = [_WEIGHTS]
    if _WEIGHTS not in available and _SHARD_INDEX in available:
        files = sorted(set(read_json(folder / _SHARD_INDEX, _ShardIndex).weight_map.values()))
    for file in files:
        # The index comes from outside, so it may only name files that lie beside it.
        if file not in available or Path(file).name != file:
            raise missing_file(file)
    return files


def _metadata(folder: Path, config: LlamaConfig) -> Metadata:
    generation = read_json(folder / "generation_config.json", _Generation, required=False)
    ends = config.eos_token_id if generation.eos_token_id is None else generation.eos_token_id
    sampling = generation.model_dump(exclude_none=True)
    return {
        "general.architecture": "llama",
        "general.type": "model",
        "general.file_type": int(LlamaFileType.MOSTLY_F16),
        **{f"general.sampling.{key}": value for key, value in sampling.items()},
        **config.metadata(),
        **vocabulary(
            folder,
            config.vocab_size,
            config.bos_token_id,
            [ends] if isinstance(ends, int) else ends,
        ),
    }
