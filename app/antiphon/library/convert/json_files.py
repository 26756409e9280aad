"""Reading a checkpoint's JSON files into checked values."""

import json
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError, model_validator

from antiphon.core.errors import AntiphonError
from antiphon.library.foreign_files import refuse_lfs_pointer


class Record(BaseModel, frozen=True, allow_inf_nan=False):
    @model_validator(mode="before")
    @classmethod
    def _null_means_unset(cls, data: Any) -> Any:
        if isinstance(data, dict):
            return {key: value for key, value in data.items() if value is not None}
        return data


R = TypeVar("R", bound=Record)


def read_json(path: Path, shape: type[R], *, required: bool = True) -> R:
    if not path.is_file():
        if required:
            raise missing_file(path.name)
        return shape()
    refuse_lfs_pointer(path)
    try:
        return shape.model_validate(json.loads(path.read_bytes()))
    except ValidationError as error:
        first = error.errors()[0]
        reason = f"{'.'.join(map(str, first['loc'])) or 'top level'}: {first['msg']}"
    except (ValueError, RecursionError) as error:
        reason = str(error)
    raise damaged_file(path.name, reason)


def missing_file(name: str) -> AntiphonError:
    return AntiphonError(
        "The model has no {name}.",
        "Choose a complete model in the Transformers layout. A GGUF file needs no import.",
        name=name,
    )


def damaged_file(name: str, reason: str) -> AntiphonError:
    return AntiphonError(
        "The model's {name} is not valid ({reason}).",
        "Correct the file, or download it again.",
        name=name,
        reason=reason,
    )


def unsupported(feature: str) -> AntiphonError:
    return AntiphonError(
        "Antiphon cannot convert a model with {feature}.",
        "It converts plain Llama-architecture models. Download a ready-made GGUF of this one.",
        feature=feature,
    )
