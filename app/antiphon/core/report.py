"""What the engine tells the rest of the app after a step."""

from dataclasses import dataclass
from pathlib import Path

from antiphon.core.chat import ReplyStats, StopReason
from antiphon.core.errors import Problem
from antiphon.core.model import PoolShape
from antiphon.core.request import RequestState, WaitReason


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


@dataclass(frozen=True, slots=True)
class StepReport:
    updates: tuple[RequestUpdate, ...] = ()
    steps: tuple[DecodeStep, ...] = ()
    # A few times a second while a pool works, and whenever it comes to rest.
    pools: tuple[PoolSnapshot, ...] = ()
