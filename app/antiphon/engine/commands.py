"""What other threads can tell the engine."""

from concurrent.futures import Future
from dataclasses import dataclass
from pathlib import Path

from antiphon.core.request import Prompt, Request
from antiphon.engine.backend import Backend


@dataclass(frozen=True, slots=True)
class AddModel:
    """From here on the engine owns the backend, and closes it."""

    model: Path
    backend: Backend
    fingerprint: str
    checkpoint_bytes: int


@dataclass(frozen=True, slots=True)
class RemoveModel:
    model: Path
    done: Future[None]


@dataclass(frozen=True, slots=True)
class Submit:
    request: Request


@dataclass(frozen=True, slots=True)
class Cancel:
    request_id: str


@dataclass(frozen=True, slots=True)
class Stop:
    owner: str


@dataclass(frozen=True, slots=True)
class Warm:
    owner: str
    prompt: Prompt


@dataclass(frozen=True, slots=True)
class StopWarming:
    pass


@dataclass(frozen=True, slots=True)
class KeepWarm:
    owner: str
    keep: bool


@dataclass(frozen=True, slots=True)
class Evict:
    """Does nothing to an owner whose request is running."""

    owner: str


@dataclass(frozen=True, slots=True)
class Report:
    """Something outside the engine has changed what a snapshot would show."""


@dataclass(frozen=True, slots=True)
class Release:
    """The owner's tab was closed."""

    owner: str


@dataclass(frozen=True, slots=True)
class Forget:
    """The owner's chat was deleted."""

    owner: str


@dataclass(frozen=True, slots=True)
class Quit:
    pass


Command = (
    AddModel
    | RemoveModel
    | Submit
    | Cancel
    | Stop
    | Warm
    | StopWarming
    | KeepWarm
    | Evict
    | Report
    | Release
    | Forget
    | Quit
)
