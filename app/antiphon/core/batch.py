"""The input and outcome of one decode call."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto

from antiphon.core.tiles import Embeddings

# The most guessed tokens in one decode call.
DRAFT_ROWS = 64
# The CPU's fast attention kernel takes this many rows at a time, and is not used for fewer.
KERNEL_ROWS = 64


@dataclass(frozen=True, slots=True)
class Run:
    """Consecutive tokens of one sequence."""

    sequence_id: int
    position: int
    tokens: Sequence[int]
    # How many of its last tokens get logits: more than one to check a draft.
    logit_rows: int
    # Rows that are computed after the tokens and thrown away, to reach the fast kernel.
    filler_rows: int = 0

    @property
    def rows(self) -> int:
        return len(self.tokens) + self.filler_rows


@dataclass(frozen=True, slots=True)
class TileRun:
    """Some cells of a picture's tile, which take a decode call to themselves."""

    sequence_id: int
    # Of the tile's first cell, even if the run starts later.
    position: int
    embeddings: Embeddings
    start: int
    end: int


class DecodeResult(Enum):
    DONE = auto()
    # Nothing was stored.
    NO_ROOM = auto()
    # Nothing was stored, because another thread asked to stop.
    INTERRUPTED = auto()
    # The batch's sequences are in an unknown state.
    FAILED = auto()
