"""What the name of a GGUF file says, by the conventions that publishers share."""

import re
from collections.abc import Iterable, Mapping
from functools import lru_cache

_PART = re.compile(r"-(\d{5})-of-(\d{5})(?=\.gguf$)", re.IGNORECASE)
_SUFFIX = re.compile(r"\.gguf$", re.IGNORECASE)
_QUANT = re.compile(
    r"(?<![a-z0-9])(?:UD-)?"
    r"(?:[IT]?Q\d(?:_(?:\d|K|NL|X{0,2}[SML]))*|BF16|FP?16|FP?32|(?:MX|NV)FP4(?:_MOE)?)"
    r"(?![a-z0-9])",
    re.IGNORECASE,
)
_FILLER = re.compile(r"mmproj|projector|ggml|model|[\W_]")
# F16 runs on every back end, and quantizing a projector saves little.
_PROJECTOR_QUANTS = ("F16", "BF16", "Q8_0", "F32")

# llama.cpp's values of general.file_type.
_FILE_TYPES = {
    0: "F32", 1: "F16", 2: "Q4_0", 3: "Q4_1", 7: "Q8_0", 8: "Q5_0", 9: "Q5_1", 10: "Q2_K",
    11: "Q3_K_S", 12: "Q3_K_M", 13: "Q3_K_L", 14: "Q4_K_S", 15: "Q4_K_M", 16: "Q5_K_S",
    17: "Q5_K_M", 18: "Q6_K", 19: "IQ2_XXS", 20: "IQ2_XS", 21: "Q2_K_S", 22: "IQ3_XS",
    23: "IQ3_XXS", 24: "IQ1_S", 25: "IQ4_NL", 26: "IQ3_S", 27: "IQ3_M", 28: "IQ2_S", 29: "IQ2_M",
    30: "IQ4_XS", 31: "IQ1_M", 32: "BF16", 36: "TQ1_0", 37: "TQ2_0", 38: "MXFP4_MOE", 39: "NVFP4",
    40: "Q1_0",
}  # fmt: skip


def is_gguf(name: str) -> bool:
    return name.lower().endswith(".gguf")


def names_projector(name: str) -> bool:
    return is_gguf(name) and "mmproj" in name.lower()


def model_name(name: str) -> str:
    """The same for every part of a split model."""
    return _SUFFIX.sub("", _PART.sub("", name))


def part_names(name: str) -> list[str]:
    """Every file of the model that this one belongs to, in order."""
    if not (part := _PART.search(name)) or not 0 < int(part[1]) <= int(part[2]):
        return [name]
    start, end = name[: part.start(1)], name[part.end(1) :]
    return [f"{start}{number:05}{end}" for number in range(1, int(part[2]) + 1)]


def first_part(name: str) -> str:
    return _PART.sub(r"-00001-of-\2", name)


def quant_in(name: str) -> str:
    found: list[str] = _QUANT.findall(name)
    return found[-1].upper() if found else ""


def stated_quant(metadata: Mapping[str, object]) -> str:
    kind = metadata.get("general.file_type")
    return _FILE_TYPES.get(kind, "") if isinstance(kind, int) else ""


def parameter_count(count: int) -> str:
    """As in models' names: 135M, 7.6B. Empty for none."""
    if count >= 999_500_000:
        return f"{count / 1e9:.1f}B".replace(".0", "")
    return f"{max(count / 1e6, 0.01):.3g}M" if count else ""


def without_quant(name: str) -> str:
    return _QUANT.sub("", name).strip("-_. ") or name


@lru_cache(4096)
def family(name: str) -> str:
    """Shared by a model's quantizations and its projector. Empty for “mmproj-F16.gguf”."""
    return _FILLER.sub("", _QUANT.sub("", model_name(name)).lower())


def namesake_projector(model: str, projectors: Iterable[str]) -> str | None:
    return best_projector(name for name in projectors if family(name) == family(model))


def best_projector(names: Iterable[str]) -> str | None:
    rank = {quant: place for place, quant in enumerate(_PROJECTOR_QUANTS)}
    return min(names, key=lambda name: (rank.get(quant_in(name), len(rank)), name), default=None)
