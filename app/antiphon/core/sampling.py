"""How a reply's tokens are chosen."""

from dataclasses import dataclass, fields, replace
from typing import Self

from antiphon.core.errors import AntiphonError, Fix


@dataclass(frozen=True, slots=True)
class Sampling:
    """A tab's choices. None leaves a value to the model file, and then to `USUAL_SAMPLING`."""

    temperature: float | None = None
    top_k: int | None = None
    top_p: float | None = None
    min_p: float | None = None
    repeat_penalty: float | None = None
    presence_penalty: float | None = None
    frequency_penalty: float | None = None
    penalty_window: int | None = None
    dry_multiplier: float | None = None
    dry_base: float | None = None
    dry_allowed_length: int | None = None
    seed: int | None = None
    max_tokens: int | None = None
    stop: tuple[str, ...] = ()
    json_schema: str = ""
    grammar: str = ""

    def over(self, defaults: "Sampling") -> Self:
        unset = (field.name for field in fields(self) if getattr(self, field.name) is None)
        return replace(self, **{name: getattr(defaults, name) for name in unset})


USUAL_SAMPLING = Sampling(
    temperature=0.8,
    top_k=40,
    top_p=0.95,
    min_p=0.05,
    repeat_penalty=1.0,
    presence_penalty=0.0,
    frequency_penalty=0.0,
    penalty_window=64,
    dry_multiplier=0.0,
    dry_base=1.75,
    dry_allowed_length=2,
)

# Inclusive. The seed stops short of 2**32 - 1, which llama.cpp reads as "random".
SAMPLING_RANGES: dict[str, tuple[float, float]] = {
    "temperature": (0.0, 5.0),
    "top_k": (0, 1_000_000),
    "top_p": (0.0, 1.0),
    "min_p": (0.0, 1.0),
    "repeat_penalty": (0.1, 5.0),
    "presence_penalty": (-2.0, 2.0),
    "frequency_penalty": (-2.0, 2.0),
    "penalty_window": (0, 32_768),
    "dry_multiplier": (0.0, 10.0),
    "dry_base": (1.0, 10.0),
    "dry_allowed_length": (1, 1_000),
    "seed": (0, 2**32 - 2),
    "max_tokens": (1, 10_000_000),
}


def in_range(name: str, value: float) -> bool:
    lowest, highest = SAMPLING_RANGES[name]
    return lowest <= value <= highest


def check_sampling(sampling: Sampling) -> None:
    for name, (lowest, highest) in SAMPLING_RANGES.items():
        value = getattr(sampling, name)
        if value is not None and not in_range(name, value):
            raise AntiphonError(
                "The sampling setting {name} is {value}.",
                "It must be between {lowest} and {highest}.",
                Fix.EDIT_SAMPLING,
                name=name,
                value=value,
                lowest=lowest,
                highest=highest,
            )
