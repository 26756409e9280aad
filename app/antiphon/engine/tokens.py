"""Comparing token lists, which is how all reuse is decided."""

from array import array
from collections.abc import Sequence

import xxhash


def common_length(first: list[int], second: list[int]) -> int:
    """Compares slices of doubling width, so the time is C's and grows only with the result."""
    length, width, limit = 0, 8, min(len(first), len(second))
    while length < limit and width:
        end = min(length + width, limit)
        if first[length:end] == second[length:end]:
            length, width = end, width * 2
        else:
            width = (end - length) // 2
    return length


def packed(tokens: Sequence[int]) -> bytes:
    return array("q", tokens).tobytes()


def unpacked(data: bytes) -> list[int]:
    return array("q", data).tolist()


def digest(tokens: Sequence[int]) -> bytes:
    return xxhash.xxh3_128_digest(packed(tokens))
