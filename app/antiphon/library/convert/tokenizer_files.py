"""The parts of tokenizer.json and tokenizer_config.json that decide which tokens a text gets."""

from collections.abc import Iterator
from typing import Annotated, Any

from pydantic import BeforeValidator, Field, NonNegativeInt

from antiphon.library.convert.json_files import Record

Step = dict[str, Any]


def _content(token: Any) -> Any:
    return token.get("content") if isinstance(token, dict) else token


def _pair(merge: Any) -> Any:
    return merge.split(" ") if isinstance(merge, str) else merge


def _flatten(step: Any) -> Iterator[Any]:
    if isinstance(step, dict) and step.get("type") == "Sequence":
        for members in step.values():
            for member in members if isinstance(members, list) else ():
                yield from _flatten(member)
    else:
        yield step


TokenText = Annotated[str | None, BeforeValidator(_content)]
Pipeline = Annotated[tuple[Step, ...], BeforeValidator(lambda step: tuple(_flatten(step)))]


class AddedToken(Record, frozen=True):
    content: str
    special: bool = False
    lstrip: bool = False
    rstrip: bool = False
    single_word: bool = False


class NumberedToken(AddedToken, frozen=True):
    id: NonNegativeInt


class _Algorithm(Record, frozen=True):
    type: str = "BPE"


class TokenizerKind(Record, frozen=True):
    model: _Algorithm


class Bpe(Record, frozen=True):
    vocab: dict[str, NonNegativeInt]
    merges: list[Annotated[tuple[str, str], BeforeValidator(_pair)]] = Field(min_length=1)
    unk_token: str | None = None
    byte_fallback: bool = False
    ignore_merges: bool = False
    continuing_subword_prefix: str = ""
    end_of_word_suffix: str = ""


class Tokenizer(Record, frozen=True):
    model: Bpe
    added_tokens: tuple[NumberedToken, ...] = ()
    normalizer: Pipeline = ()
    pre_tokenizer: Pipeline = ()
    post_processor: Pipeline = ()


class NamedTemplate(Record, frozen=True):
    name: str
    template: str


class TokenizerConfig(Record, frozen=True):
    bos_token: TokenText = None
    eos_token: TokenText = None
    pad_token: TokenText = None
    add_bos_token: bool | None = None
    added_tokens_decoder: dict[NonNegativeInt, AddedToken] = Field(default_factory=dict)
    chat_template: str | list[NamedTemplate] = ""
