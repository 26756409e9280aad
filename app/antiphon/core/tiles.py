"""Pictures in token lists.

A projector cuts a picture into tiles, each a run of cells. A tile's first cell stands in the
list as a negative number made from the picture's hash, and the others as one of two fillers. So
lists that are compared part at the start of a tile or after it, and never within.
"""

import hashlib
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from dataclasses import dataclass
from typing import Any

_PLACED = -1
# With M-RoPE a tile is a grid, which takes fewer positions in the text than it has cells.
UNPLACED = -2


@dataclass(frozen=True, slots=True)
class Embeddings:
    """A tile as the model reads it."""

    # An array with a row for each cell.
    values: Any
    # With M-RoPE, an array of each cell's row and column.
    grid: Any | None
    is_causal: bool


@dataclass(frozen=True, slots=True)
class Tile:
    token: int
    cells: int
    # Otherwise its cells attend to each other, and have to be decoded in one call.
    is_causal: bool
    # Starts the encoding on another thread, unless it is done or under way.
    encode: Callable[[], Future[Embeddings]]


def tile_token(identity: str) -> int:
    """Fits a signed 64-bit integer."""
    return UNPLACED - 1 - int.from_bytes(hashlib.sha256(identity.encode()).digest()) % (2**63 - 2)


def tile_tokens(token: int, cells: int, positions: int) -> list[int]:
    return [token, *[_PLACED] * (positions - 1), *[UNPLACED] * (cells - positions)]


def tile_start(tokens: Sequence[int], index: int) -> int:
    """`index` itself, unless that lies within a tile."""
    while 0 < index < len(tokens) and tokens[index] in (_PLACED, UNPLACED):
        index -= 1
    return index
