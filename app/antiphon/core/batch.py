"""The input and outcome of one decode call."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto


@dataclass(frozen=True, slots=True)
class Run:
    """Consecutive tokens of one sequence."""

    sequence_id: int
    position: int
    tokens: Sequence[int]
    # For the last token.
    wants_logits: bool


class DecodeResult(Enum):
    DONE = auto()
    # Nothing was stored.
    NO_ROOM = auto()
    # The batch's sequences are in an unknown state.
    FAILED = auto()
