"""Comparing token lists, which is how all reuse is decided."""

from array import array
from collections.abc import Iterable, Sequence
from itertools import pairwise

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


def prefix_digests(tokens: list[int], lengths: Iterable[int]) -> dict[int, bytes]:
    """The `digest` of each of these prefixes, shortest first, in one pass."""
    hashed, digests = xxhash.xxh3_128(), {}
    for start, end in pairwise([0, *sorted(lengths)]):
        hashed.update(packed(tokens[start:end]))
        digests[end] = hashed.digest()
    return digests
