"""Walking a GGUF file's header without reading its arrays or its weights."""

import math
import struct
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from mmap import mmap
from typing import Any

Scalar = str | int | float | bool

_STRING, _ARRAY = 8, 9
_NUMBERS = {code: struct.Struct(f"<{form}") for code, form in enumerate("BbHhIif?")} | {
    10: struct.Struct("<Q"),
    11: struct.Struct("<q"),
    12: struct.Struct("<d"),
}
_U32, _U64 = _NUMBERS[4], _NUMBERS[10]

# Far past any real model. They bound the time and memory that a damaged file can cost.
_MOST_KEYS = 2**16
_MOST_TENSORS = 2**17
_MOST_STRINGS = 2**23
_MOST_TEXT_BYTES = 2**27
_MOST_ARRAY_BYTES = 2**32

# A tensor's shape, type and offset, by its number of dimensions.
_TENSOR_FORMS = [struct.Struct(f"<{dimensions}QIQ") for dimensions in range(5)]
_MOST_TENSOR_BYTES = 2**50

_VOCABULARY_KEY = b"tokenizer.ggml."
_LEAST_STRINGS_TO_JUMP = 1000
# What the strings of a vocabulary take on average, with their lengths, at least and at most.
_STRING_BYTES = (9, 64)

# ggml's tensor types by number: weights in a block, and its bytes.
BLOCKS = {
    0: (1, 4), 1: (1, 2), 2: (32, 18), 3: (32, 20), 6: (32, 22), 7: (32, 24), 8: (32, 34),
    10: (256, 84), 11: (256, 110), 12: (256, 144), 13: (256, 176), 14: (256, 210), 15: (256, 292),
    16: (256, 66), 17: (256, 74), 18: (256, 98), 19: (256, 50), 20: (32, 18), 21: (256, 110),
    22: (256, 82), 23: (256, 136), 24: (1, 1), 25: (1, 2), 26: (1, 4), 27: (1, 8), 28: (1, 8),
    29: (256, 56), 30: (1, 2), 34: (256, 54), 35: (256, 66), 39: (32, 17), 40: (64, 36),
    41: (128, 18), 42: (64, 18), 43: (1, 1),
}  # fmt: skip


class HeaderCutShort(Exception):
    """The file ends inside its header."""


class HeaderDamaged(Exception):
    """The header holds something that no GGUF file can."""


@dataclass(frozen=True, slots=True)
class Layout:
    metadata: Mapping[str, Scalar]
    tensor_count: int
    parameters: int
    # Where the last tensor ends: the least size of a whole file.
    end: int


def read_layout(data: mmap, *, skim: bool = False) -> Layout:
    """`data` starts with the signature and a little-endian version of 2 or 3.

    Skimming jumps over the vocabulary to the next key, so it misses damage in between. A wrong
    landing makes nonsense of the rest, and the header is then walked after all.
    """
    if skim:
        with suppress(HeaderCutShort, HeaderDamaged):
            return _read(_Cursor(data, skim=True))
    return _read(_Cursor(data, skim=False))


def _read(cursor: "_Cursor") -> Layout:
    try:
        tensor_count, key_count = cursor.count(_MOST_TENSORS), cursor.count(_MOST_KEYS)
        pairs = ((cursor.text(), cursor.value()) for _ in range(key_count))
        metadata = {key: value for key, value in pairs if value is not None}
        parameters, weights_bytes = cursor.tensors(tensor_count)
    except (struct.error, OverflowError):
        raise HeaderCutShort from None
    alignment = metadata.get("general.alignment", 32)
    if not isinstance(alignment, int) or alignment < 1 or alignment.bit_count() != 1:
        raise HeaderDamaged
    padding = -cursor.position % alignment if tensor_count else 0
    return Layout(metadata, tensor_count, parameters, cursor.position + padding + weights_bytes)


class _Cursor:
    def __init__(self, data: mmap, *, skim: bool) -> None:
        self._data, self._skim = data, skim
        self._strings_left = _MOST_STRINGS
        self._text_bytes_left = _MOST_TEXT_BYTES
        self.position = 8

    def count(self, most: int) -> int:
        count: int = self._number(_U64)
        if count > most:
            raise HeaderDamaged
        return count

    def text(self) -> str:
        length = self.count(self._text_bytes_left)
        self._text_bytes_left -= length
        self._skip(length)
        return self._data[self.position - length : self.position].decode(errors="replace")

    def value(self) -> Scalar | None:
        """None stands for an array."""
        kind = self._number(_U32)
        if kind == _STRING:
            return self.text()
        if kind != _ARRAY:
            number: Scalar = self._number(_form(kind))
            return number
        if (kind := self._number(_U32)) == _STRING:
            self._skip_strings()
        else:
            size = _form(kind).size
            self._skip(self.count(_MOST_ARRAY_BYTES // size) * size)
        return None

    def tensors(self, count: int) -> tuple[int, int]:
        """Their weights in all, and where the last one ends."""
        data, position, parameters, end = self._data, self.position, 0, 0
        for _ in range(count):
            name_bytes = _U64.unpack_from(data, position)[0]
            if not 0 < name_bytes <= _MOST_TEXT_BYTES:
                raise HeaderDamaged
            position += 8 + name_bytes
            dimensions = _U32.unpack_from(data, position)[0]
            if dimensions >= len(_TENSOR_FORMS):
                raise HeaderDamaged
            form = _TENSOR_FORMS[dimensions]
            *shape, kind, offset = form.unpack_from(data, position + 4)
            position += 4 + form.size
            # A type from a newer llama.cpp is for the loader to name.
            block_weights, block_bytes = BLOCKS.get(kind, (1, 0))
            weights = math.prod(shape)
            parameters += weights
            end = max(end, offset + weights // block_weights * block_bytes)
        if max(end, parameters) > _MOST_TENSOR_BYTES:
            raise HeaderDamaged
        self.position = position
        return parameters, end

    def _skip_strings(self) -> None:
        count = self.count(self._strings_left)
        self._strings_left -= count
        if self._skim and count >= _LEAST_STRINGS_TO_JUMP:
            nearest, farthest = (self.position + count * size for size in _STRING_BYTES)
            if (key := self._data.find(_VOCABULARY_KEY, nearest, farthest)) > 0:
                self.position = key - _U64.size
                return
        # A vocabulary and its merges make this the one hot loop.
        data, position, length_at = self._data, self.position, _U64.unpack_from
        for _ in range(count):
            position += 8 + length_at(data, position)[0]
        self._skip(position - self.position)

    def _number(self, form: struct.Struct) -> Any:
        self._skip(form.size)
        return form.unpack_from(self._data, self.position - form.size)[0]

    def _skip(self, size: int) -> None:
        self.position += size
        if self.position > len(self._data):
            raise HeaderCutShort


def _form(kind: int) -> struct.Struct:
    if kind not in _NUMBERS:
        raise HeaderDamaged
    return _NUMBERS[kind]
