"""A chat request's messages and tools, from OpenAI's JSON to the engine's values."""

from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, BeforeValidator, Field, field_validator, model_validator

from antiphon.api.data_urls import MOST_PICTURES, picture_in
from antiphon.api.fields import Alternatives, OpenAiBody, Strict
from antiphon.api.refusals import bad_parameter
from antiphon.core.picture import Picture
from antiphon.engine.protocol.messages import (
    ChatMessage,
    ChatRequest,
    Speaker,
    Tool,
    ToolCall,
    ToolChoice,
)


class _ImageUrl(BaseModel):
    url: str

    @field_validator("url")
    @classmethod
    def _is_data(cls, url: str) -> str:
        if not url.startswith("data:"):
            raise ValueError("a picture must be a data URL, since no address or path is opened")
        return url


class _TextPart(BaseModel):
    type: Literal["text"]
    text: str

    def value(self) -> str:
        return self.text


class _ImagePart(BaseModel):
    type: Literal["image_url"]
    image_url: _ImageUrl

    def value(self) -> Picture:
        return picture_in(self.image_url.url)


def _as_parts(content: object) -> object:
    if isinstance(content, str):
        return [{"type": "text", "text": content}]
    return [] if content is None else content


_Part = Annotated[_TextPart | _ImagePart, Field(discriminator="type")]


class _Arguments(BaseModel):
    name: str
    arguments: str = "{}"


class _ToolCall(BaseModel):
    id: str = ""
    type: Literal["function"] = "function"
    function: _Arguments


class _Message(BaseModel):
    """Clients send replies back with fields of their own added, which are passed over."""

    role: Speaker
    content: Annotated[list[_Part], BeforeValidator(_as_parts)] = []
    reasoning_content: str | None = None
    tool_calls: list[_ToolCall] | None = None
    tool_call_id: str | None = None
    # Named so that they are refused, and not passed over.
    audio: None = None
    function_call: None = None

    def value(self) -> ChatMessage:
        calls = self.tool_calls or ()
        return ChatMessage(
            self.role,
            tuple(part.value() for part in self.content),
            self.reasoning_content or "",
            tuple(ToolCall(c.id, c.function.name, c.function.arguments) for c in calls),
            self.tool_call_id or "",
        )


class _Function(BaseModel):
    name: str
    description: str | None = None
    parameters: dict[str, Any] | None = None


class _Tool(BaseModel):
    type: Literal["function"]
    function: _Function

    def value(self) -> Tool:
        function = self.function
        return Tool(function.name, function.description or "", function.parameters or {})


class _TemplateOptions(Strict):
    enable_thinking: bool | None = None


class ChatBody(OpenAiBody):
    messages: list[_Message] = Field(min_length=1)
    max_completion_tokens: int | None = None
    logprobs: bool = False
    top_logprobs: Alternatives = 0
    tools: list[_Tool] = Field(default_factory=list)
    tool_choice: Literal["auto", "none", "required"] | _Tool = "auto"
    parallel_tool_calls: bool = True
    # Templates can switch reasoning off, and know no degrees of it.
    reasoning_effort: Literal["none"] | None = None
    chat_template_kwargs: _TemplateOptions = _TemplateOptions()

    @model_validator(mode="after")
    def _settle_overlaps(self) -> Self:
        if self.max_completion_tokens is not None:
            self.max_tokens = self.max_completion_tokens
        if self.top_logprobs and not self.logprobs:
            raise bad_parameter("top_logprobs", "it needs logprobs to be true")
        return self

    @model_validator(mode="after")
    def _check_pictures(self) -> Self:
        senders = [m.role for m in self.messages for p in m.content if isinstance(p, _ImagePart)]
        if len(senders) > MOST_PICTURES:
            raise bad_parameter("messages", f"they may hold at most {MOST_PICTURES} pictures")
        if set(senders) - {Speaker.USER, Speaker.TOOL}:
            raise bad_parameter("messages", "only the user and tools can send pictures")
        return self

    @property
    def alternatives(self) -> int | None:
        return self.top_logprobs if self.logprobs else None

    def chat_request(self) -> ChatRequest:
        choice = self.tool_choice
        return ChatRequest(
            tuple(message.value() for message in self.messages),
            self.sampling(),
            tuple(tool.value() for tool in self.tools),
            ToolChoice(choice) if isinstance(choice, str) else choice.value(),
            self.parallel_tool_calls,
            False if self.reasoning_effort else self.chat_template_kwargs.enable_thinking,
        )
