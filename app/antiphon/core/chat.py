"""Chats as they are saved: the truth that KV only caches."""

from dataclasses import dataclass, field
from enum import StrEnum, auto
from pathlib import Path
from typing import NamedTuple
from uuid import uuid4

from antiphon.core.errors import Problem
from antiphon.core.picture import Picture
from antiphon.core.sampling import Sampling


def new_id() -> str:
    return uuid4().hex


class Role(StrEnum):
    USER = auto()
    ASSISTANT = auto()


class StopReason(StrEnum):
    END_OF_TURN = auto()
    STOP_STRING = auto()
    TOKEN_LIMIT = auto()
    # The chat filled the pool, or reached the model's trained length.
    LENGTH = auto()
    CANCELLED = auto()
    TIMED_OUT = auto()
    FAILED = auto()
    # The process that was writing the reply died.
    INTERRUPTED = auto()


@dataclass(frozen=True, slots=True)
class Attachment:
    name: str
    # Empty for a picture.
    text: str
    picture: Picture | None = None


@dataclass(frozen=True, slots=True)
class ReplyStats:
    prompt_tokens: int = 0
    reused_tokens: int = 0
    generated_tokens: int = 0
    first_token_s: float | None = None
    tokens_per_s: float | None = None


@dataclass(frozen=True, slots=True)
class Reply:
    """What is known of a model's message besides its text."""

    model_name: str = ""
    tokens: tuple[int, ...] = ()
    tokenizer_id: str = ""
    seed: int | None = None
    # The template opened the reasoning, so the raw text lacks the opening tag.
    starts_in_reasoning: bool = False
    # How many messages at the start of the branch the model did not see.
    dropped_messages: int = 0
    stats: ReplyStats = field(default_factory=ReplyStats)
    # None while the reply streams.
    stop_reason: StopReason | None = None
    problem: Problem | None = None


@dataclass(frozen=True, slots=True)
class Message:
    id: str
    chat_id: str
    parent_id: str | None
    role: Role
    # A reply's text is raw: reasoning and its tags are part of it.
    text: str
    created_at: float
    attachments: tuple[Attachment, ...] = ()
    reply: Reply | None = None


@dataclass(frozen=True, slots=True)
class ChatSettings:
    system_prompt: str = ""
    sampling: Sampling = field(default_factory=Sampling)
    # None leaves it to the template.
    thinking: bool | None = None
    preset_name: str = ""
    # None follows the window's current model, until a reply settles it.
    model_path: Path | None = None


@dataclass(frozen=True, slots=True)
class Preset:
    name: str
    settings: ChatSettings


class GroupKind(StrEnum):
    COMPARE = auto()
    QUESTIONS = auto()


@dataclass(frozen=True, slots=True)
class ChatGroup:
    """Chats that were started together and reopen as one."""

    id: str
    kind: GroupKind
    title: str
    created_at: float


@dataclass(frozen=True, slots=True)
class Chat:
    id: str
    created_at: float
    updated_at: float
    title: str = ""
    settings: ChatSettings = field(default_factory=ChatSettings)
    # The last message of the branch on show.
    leaf_id: str | None = None
    draft: str = ""
    draft_attachments: tuple[Attachment, ...] = ()
    pinned: bool = False
    keep_warm: bool = False
    folder: str = ""
    group_id: str | None = None


@dataclass(frozen=True, slots=True)
class ChatRecord:
    """A chat with all of its branches. Parents come before children, older versions first."""

    chat: Chat
    messages: tuple[Message, ...] = ()

    def branch(self) -> tuple[Message, ...]:
        """The messages on show, from the first to the leaf."""
        wanted = self.chat.leaf_id
        found = []
        for message in reversed(self.messages):
            if message.id == wanted:
                found.append(message)
                wanted = message.parent_id
        return tuple(reversed(found))


class ChatSummary(NamedTuple):
    """A row of the sidebar. A tuple, since ten thousand of them are made at once."""

    id: str
    title: str
    updated_at: float
    pinned: bool
    folder: str
    group_id: str | None
    # How an untitled chat's draft begins, or else the name of the draft's first attachment.
    opening: str = ""


@dataclass(frozen=True, slots=True)
class SearchHit:
    chat_id: str
    title: str
    # None where the title is what matched.
    message_id: str | None
    # One line of plain text, and where in it the words that matched start and end.
    snippet: str
    matches: tuple[tuple[int, int], ...]
