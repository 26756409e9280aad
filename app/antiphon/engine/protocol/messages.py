"""What a client asks for, and the pieces in which it gets the answer."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum, auto
from typing import Any

from antiphon.core.picture import Picture
from antiphon.core.sampling import Sampling


class Speaker(StrEnum):
    SYSTEM = auto()
    DEVELOPER = auto()
    USER = auto()
    ASSISTANT = auto()
    TOOL = auto()


class ToolChoice(StrEnum):
    AUTO = auto()
    NONE = auto()
    REQUIRED = auto()


@dataclass(frozen=True, slots=True)
class Tool:
    name: str
    description: str = ""
    # A JSON schema. Empty if the tool takes no arguments.
    parameters: Mapping[str, Any] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class ToolCall:
    id: str
    name: str
    # A JSON object, as text.
    arguments: str


@dataclass(frozen=True, slots=True)
class ChatMessage:
    role: Speaker
    parts: tuple[str | Picture, ...] = ()
    reasoning: str = ""
    tool_calls: tuple[ToolCall, ...] = ()
    tool_call_id: str = ""

    @property
    def text(self) -> str:
        return "\n".join(part for part in self.parts if isinstance(part, str))


@dataclass(frozen=True, slots=True)
class ChatRequest:
    """If the last message is the assistant's, the reply continues it."""

    messages: tuple[ChatMessage, ...]
    sampling: Sampling = field(default_factory=Sampling)
    tools: tuple[Tool, ...] = ()
    # A Tool is one that must be called. Only its name counts.
    tool_choice: ToolChoice | Tool = ToolChoice.AUTO
    parallel_calls: bool = True
    # None leaves it to the template.
    thinking: bool | None = None


@dataclass(frozen=True, slots=True)
class Delta:
    """More of a reply. Reasoning comes before content, and a call always comes whole."""

    reasoning: str = ""
    content: str = ""
    calls: tuple[ToolCall, ...] = ()
