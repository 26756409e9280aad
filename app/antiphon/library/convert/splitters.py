"""Which of llama.cpp's tokenizers splits text as a given tokenizer.json does.

llama.cpp has a fixed set, chosen by name. A near miss would run, and quietly answer worse.
"""

import json

from antiphon.core.errors import AntiphonError
from antiphon.library.convert.tokenizer_files import Step, Tokenizer

_CONTRACTIONS = r"(?i:'s|'t|'re|'ve|'m|'ll|'d)"
_WORDS = _CONTRACTIONS + r"|[^\r\n\p{L}\p{N}]?\p{L}+|"
_REST = r"| ?[^\s\p{L}\p{N}]+[\r\n]*|\s*[\r\n]+|\s+(?!\S)|\s+"
_DIGIT_TRIPLES = _WORDS + r"\p{N}{1,3}" + _REST
_SINGLE_DIGITS = _WORDS + r"\p{N}" + _REST
_LEAD = r"[^\r\n\p{L}\p{N}]?"
_UPPER, _LOWER = r"[\p{Lu}\p{Lt}\p{Lm}\p{Lo}\p{M}]", r"[\p{Ll}\p{Lm}\p{Lo}\p{M}]"
_CASED_WORDS = f"{_LEAD}{_UPPER}*{_LOWER}+|{_LEAD}{_UPPER}+{_LOWER}*|"
_TEKKEN = _CASED_WORDS + r"\p{N}| ?[^\s\p{L}\p{N}]+[\r\n/]*|\s*[\r\n]+|\s+(?!\S)|\s+"

# By the pre-tokenizer's steps, and by whether a word in the vocabulary skips the merges.
_BYTE_LEVEL = {
    (("words", "bytes"), False): "gpt-2",
    (("digits", "words", "bytes"), False): "smollm",
    ((_DIGIT_TRIPLES, "bytes"), True): "llama-bpe",
    ((_DIGIT_TRIPLES, "bytes"), False): "dbrx",
    ((_SINGLE_DIGITS, "bytes"), False): "qwen2",
    ((_TEKKEN, "bytes"), True): "tekken",
}

_PREPEND = {"type": "Prepend", "prepend": "▁"}
_REPLACE = {"type": "Replace", "pattern": {"String": " "}, "content": "▁"}
_METASPACE = {"type": "Metaspace", "replacement": "▁", "split": False}


def byte_level_splitter(tokenizer: Tokenizer) -> str:
    steps = tuple(name for step in tokenizer.pre_tokenizer for name in _describe(step))
    name = _BYTE_LEVEL.get((steps, tokenizer.model.ignore_merges))
    if name is None or tokenizer.normalizer:
        raise _unknown_pipeline(tokenizer)
    return name


def adds_space_prefix(tokenizer: Tokenizer, template: str) -> bool:
    """For SentencePiece vocabularies. llama.cpp prefixes every stretch of text, or none."""
    if not tokenizer.model.ignore_merges:
        steps = [*tokenizer.normalizer, *tokenizer.pre_tokenizer]
        if steps in ([_PREPEND, _REPLACE], [_REPLACE]):
            return _PREPEND in steps
        # "first" prefixes only text at the very start, where such a template puts its BOS.
        unprefixed = ["never", "first"] if "bos_token" in template else ["never"]
        if any(steps == [{**_METASPACE, "prepend_scheme": scheme}] for scheme in unprefixed):
            return False
    raise _unknown_pipeline(tokenizer)


def unsupported_tokenizer(feature: str) -> AntiphonError:
    return AntiphonError(
        "Antiphon cannot convert this model's tokenizer, which uses {feature}.",
        "Download a ready-made GGUF of the model.",
        feature=feature,
    )


def _describe(step: Step) -> list[str]:
    match step:
        case {"type": "Digits", "individual_digits": True}:
            return ["digits"]
        case {"type": "ByteLevel", "add_prefix_space": False}:
            return ["words", "bytes"] if step.get("use_regex", True) else ["bytes"]
        case {"type": "Split", "pattern": {"Regex": str(pattern)}, "behavior": "Isolated"}:
            return [pattern]
    return ["unknown"]


def _unknown_pipeline(tokenizer: Tokenizer) -> AntiphonError:
    steps = json.dumps([*tokenizer.normalizer, *tokenizer.pre_tokenizer], ensure_ascii=False)
    return unsupported_tokenizer(steps + " + ignore_merges" * tokenizer.model.ignore_merges)
