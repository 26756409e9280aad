"""What the engine is asked to do."""

from dataclasses import dataclass
from enum import IntEnum, StrEnum, auto
from pathlib import Path

from antiphon.core.chat import ChatSettings, Message
from antiphon.core.sampling import Sampling
from antiphon.core.tiles import Tile


class RequestState(StrEnum):
    PENDING = auto()
    PREFILLING = auto()
    GENERATING = auto()
    PAUSED = auto()
    COMPLETED = auto()
    CANCELLED = auto()
    TIMED_OUT = auto()
    FAILED = auto()


class WaitReason(StrEnum):
    NO_SEQUENCE = auto()
    NO_ROOM = auto()
    # Another tab is computing the prefix that this one will share.
    SHARED_PREFIX = auto()
    RESTORING = auto()
    ENCODING_PICTURE = auto()


class Priority(IntEnum):
    """Lower is served first and paused last."""

    TAB = 0
    API = 1


@dataclass(frozen=True, slots=True)
class Conversation:
    """A branch of a chat. If it ends with a reply, that reply is to be continued."""

    settings: ChatSettings
    messages: tuple[Message, ...]


@dataclass(frozen=True, slots=True)
class Prompt:
    """A conversation as one model reads it."""

    model: Path
    tokenizer_id: str
    # A picture's cells are negative numbers, which `tiles` explains.
    tokens: tuple[int, ...]
    # Where later prompts are likely to branch off: the places worth a checkpoint.
    branch_points: tuple[int, ...] = ()
    dropped_messages: int = 0
    starts_in_reasoning: bool = False
    # When continuing: the tokens at the end that are the reply so far.
    reply_tokens: tuple[int, ...] = ()
    # GBNF that the reply must follow: the tab's own, or made from its JSON schema.
    grammar: str = ""
    tiles: tuple[Tile, ...] = ()

    @property
    def text_tokens(self) -> tuple[int, ...]:
        return tuple(token for token in self.tokens if token >= 0) if self.tiles else self.tokens


@dataclass(frozen=True, slots=True)
class ContextUse:
    tokens: int
    limit: int
    dropped_messages: int


@dataclass(frozen=True, slots=True)
class Request:
    id: str
    # Whom the sequence ID is leased to: a chat's ID, for a tab.
    owner: str
    prompt: Prompt
    sampling: Sampling
    priority: Priority = Priority.TAB
    may_reach_disk: bool = True
    wait_timeout_s: float | None = None
    run_timeout_s: float | None = None
    # Asks for each token's odds, with this many of the likeliest beside it.
    alternatives: int | None = None
