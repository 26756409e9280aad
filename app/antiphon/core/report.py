"""What the engine tells the rest of the app after a step."""

from dataclasses import dataclass
from enum import StrEnum, auto
from pathlib import Path

import xxhash

from antiphon.core.chat import ReplyStats, StopReason
from antiphon.core.errors import Problem
from antiphon.core.model import PoolShape
from antiphon.core.request import Priority, RequestState, WaitReason


@dataclass(frozen=True, slots=True)
class TokenOdds:
    piece: bytes
    logprob: float
    alternatives: tuple[tuple[bytes, float], ...]


@dataclass(frozen=True, slots=True)
class RequestUpdate:
    request_id: str
    owner: str
    state: RequestState
    stats: ReplyStats
    seed: int
    # New since the last update.
    text: str = ""
    tokens: tuple[int, ...] = ()
    odds: tuple[TokenOdds, ...] = ()
    # Pending and paused, and from submission until now.
    waited_s: float = 0.0
    elapsed_s: float = 0.0
    # The part of the reused tokens that came from the disk cache.
    restored_tokens: int = 0
    waiting_for: WaitReason | None = None
    prefilled_tokens: int = 0
    prefill_left_s: float | None = None
    # Set in a request's last update, and in no other.
    stop_reason: StopReason | None = None
    problem: Problem | None = None


@dataclass(frozen=True, slots=True)
class StepShare:
    """One owner's part of a decode call."""

    owner: str
    sequence_id: int
    prefill_tokens: int
    decode_tokens: int
    draft_tokens: int = 0
    # Of the draft. Each is one more token generated, on top of `decode_tokens`.
    accepted_tokens: int = 0


@dataclass(frozen=True, slots=True)
class DecodeStep:
    model: Path
    # On the monotonic clock, like every time in a report.
    started_at: float
    duration_s: float
    shares: tuple[StepShare, ...]


@dataclass(frozen=True, slots=True)
class SequenceStats:
    """An owner that holds a sequence ID or waits for one."""

    owner: str
    sequence_id: int | None
    # None when idle.
    state: RequestState | None
    waiting_for: WaitReason | None
    own_cells: int
    shared_cells: int
    size_bytes: int
    last_used_at: float
    keep_warm: bool
    tokens_per_s: float | None
    first_token_s: float | None = None
    # An idle API row is no request any more, only cache that anyone may take.
    priority: Priority = Priority.TAB


@dataclass(frozen=True, slots=True)
class CellGroup:
    """The cells that exactly these owners hold."""

    owners: frozenset[str]
    cells: int


@dataclass(frozen=True, slots=True)
class PoolSnapshot:
    model: Path
    shape: PoolShape
    used_cells: int
    groups: tuple[CellGroup, ...]
    sequences: tuple[SequenceStats, ...]
    # Of the whole disk cache, whatever the model.
    disk_bytes: int = 0
    disk_keys: frozenset[str] = frozenset()
    # Since the load: tokens that came from another sequence or from the disk, and not by decoding.
    shared_tokens: int = 0
    restored_tokens: int = 0
    # On a request, or on prefilling ahead.
    is_working: bool = False
    # Of a sliding window's own cache. None where that is not known.
    used_window_bytes: int | None = None

    def is_on_disk(self, owner: str) -> bool:
        return disk_key(owner) in self.disk_keys


def disk_key(owner: str) -> str:
    return xxhash.xxh3_64_hexdigest(owner.encode())


class EventKind(StrEnum):
    EVICTED = auto()
    GAVE_UP_ID = auto()
    PAUSED = auto()
    RESUMED = auto()
    RESTORED = auto()
    SHARED = auto()
    SAVED = auto()


@dataclass(frozen=True, slots=True)
class PoolEvent:
    model: Path
    at: float
    kind: EventKind
    owner: str
    cells: int
    # Whom room was made for, or whose cells are shared. None if the user asked, or no one.
    other: str | None = None
    to_disk: bool = False


@dataclass(frozen=True, slots=True)
class StepReport:
    updates: tuple[RequestUpdate, ...] = ()
    steps: tuple[DecodeStep, ...] = ()
    events: tuple[PoolEvent, ...] = ()
    # A few times a second while a pool works, and whenever it comes to rest.
    pools: tuple[PoolSnapshot, ...] = ()
