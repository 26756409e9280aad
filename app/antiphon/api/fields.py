"""What a request may hold. Any other parameter is refused, since it might change the answer."""

import json
from dataclasses import fields
from typing import Annotated, Any, Literal, Self

from pydantic import AliasChoices, BaseModel, BeforeValidator, ConfigDict, Field, model_validator

from antiphon.api.refusals import bad_parameter
from antiphon.core.sampling import SAMPLING_RANGES, Sampling, in_range

MOST_CHOICES = 128
MOST_ALTERNATIVES = 20
_SEEDS = int(SAMPLING_RANGES["seed"][1]) + 1
_RANDOM_SEED = -1
# Clients of other local servers send -1 for no limit.
_UNLIMITED = {"max_tokens": None, "top_k": 0}
# They say who asks, or how to be quick, and leave the answer as it is.
_WITHOUT_EFFECT = {
    "cache_prompt",
    "metadata",
    "prediction",
    "prompt_cache_key",
    "prompt_cache_retention",
    "safety_identifier",
    "service_tier",
    "store",
    "user",
}
# Not supported, but many clients send them at the value that does nothing.
_NEUTRAL_VALUES = {
    "best_of": 1,
    "echo": False,
    "ignore_eos": False,
    "logit_bias": {},
    "modalities": ["text"],
}

_as_list = BeforeValidator(lambda value: [value] if isinstance(value, str) else value)
# Each is looked for after every token, on the engine's thread.
_Stops = Annotated[list[Annotated[str, Field(max_length=256)]], Field(max_length=64), _as_list]
Alternatives = Annotated[int, Field(ge=0, le=MOST_ALTERNATIVES)]


def _as_prompts(value: object) -> object:
    is_tokens = isinstance(value, list) and value and isinstance(value[0], int)
    return [value] if is_tokens or isinstance(value, str) else value


class Strict(BaseModel):
    """A null is the same as a field left out."""

    model_config = ConfigDict(extra="forbid", strict=True)

    @model_validator(mode="before")
    @classmethod
    def _without_nulls(cls, given: object) -> object:
        if not isinstance(given, dict):
            return given
        return {name: value for name, value in given.items() if value is not None}


class _StreamOptions(Strict):
    include_usage: bool = False
    include_obfuscation: bool = False


class _NamedSchema(Strict):
    name: str = ""
    description: str | None = None
    strict: bool | None = None
    body: dict[str, Any] = Field(alias="schema")


class _ResponseFormat(Strict):
    type: Literal["text", "json_object", "json_schema"]
    json_schema: _NamedSchema | None = None

    @model_validator(mode="after")
    def _has_schema_where_due(self) -> Self:
        if (self.type == "json_schema") != (self.json_schema is not None):
            raise ValueError("the field json_schema goes with the type json_schema")
        return self

    @property
    def schema_text(self) -> str:
        if self.type == "text":
            return ""
        return json.dumps(self.json_schema.body if self.json_schema else {"type": "object"})


class Sampled(Strict):
    model: str | None = None
    max_tokens: int | None = None
    temperature: float | None = None
    top_k: int | None = None
    top_p: float | None = None
    min_p: float | None = None
    repeat_penalty: float | None = Field(
        None, validation_alias=AliasChoices("repeat_penalty", "repetition_penalty")
    )
    presence_penalty: float | None = None
    frequency_penalty: float | None = None
    penalty_window: int | None = Field(None, alias="repeat_last_n")
    dry_multiplier: float | None = None
    dry_base: float | None = None
    dry_allowed_length: int | None = None
    seed: int = _RANDOM_SEED
    stop: _Stops = []
    response_format: _ResponseFormat | None = None
    grammar: str = ""

    @model_validator(mode="before")
    @classmethod
    def _without_idle_parameters(cls, given: dict[str, Any]) -> dict[str, Any]:
        return {
            name: value
            for name, value in given.items()
            if name not in _WITHOUT_EFFECT and value != _NEUTRAL_VALUES.get(name)
        }

    @property
    def replies(self) -> int:
        return 1

    def sampling(self, choice: int = 0) -> Sampling:
        """Each choice has a seed of its own, or all would be the same."""
        values = {field.name: getattr(self, field.name, None) for field in fields(Sampling)}
        made = {
            "seed": None if self.seed == _RANDOM_SEED else (self.seed + choice) % _SEEDS,
            "stop": tuple(self.stop),
            "json_schema": self.response_format.schema_text if self.response_format else "",
        }
        lifted = {name: value for name, value in _UNLIMITED.items() if values[name] == -1}
        chosen: dict[str, Any] = values | made | lifted
        for name, (lowest, highest) in SAMPLING_RANGES.items():
            if chosen[name] is not None and not in_range(name, chosen[name]):
                sent_as = Sampled.model_fields[name].alias or name
                raise bad_parameter(sent_as, f"it must be between {lowest:,} and {highest:,}")
        return Sampling(**chosen)


class GenerateBody(Sampled):
    prompt: str
    max_tokens: int | None = 256
    temperature: float | None = 0.0


class OpenAiBody(Sampled):
    n: int = Field(1, ge=1, le=MOST_CHOICES)
    stream: bool = False
    stream_options: _StreamOptions = _StreamOptions()

    @property
    def replies(self) -> int:
        return self.n


class CompletionBody(OpenAiBody):
    # Each is text, or token IDs.
    prompt: Annotated[
        list[str | list[int]],
        Field(min_length=1, max_length=MOST_CHOICES),
        BeforeValidator(_as_prompts),
    ]
    suffix: str | None = None
    max_tokens: int | None = 16
    logprobs: Alternatives | None = None

    @property
    def replies(self) -> int:
        return self.n * len(self.prompt)
