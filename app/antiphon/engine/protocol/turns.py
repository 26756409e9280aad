"""Rearranging a client's messages, with nothing lost, for templates that are particular."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace

import xxhash

from antiphon.core.picture import Picture
from antiphon.engine.protocol.formats import ToolFormat
from antiphon.engine.protocol.messages import ChatMessage, Speaker, ToolCall

_SHORT_ID = re.compile("[0-9A-Za-z]{9}")
_SYSTEM = (Speaker.SYSTEM, Speaker.DEVELOPER)
# The empty turn that must come between these two, where turns strictly alternate.
_FILLERS: dict[tuple[Speaker | None, Speaker], Speaker] = {
    (None, Speaker.ASSISTANT): Speaker.USER,
    (Speaker.SYSTEM, Speaker.ASSISTANT): Speaker.USER,
    (Speaker.TOOL, Speaker.USER): Speaker.ASSISTANT,
}


def in_turns(messages: Sequence[ChatMessage], shows: Callable[..., bool]) -> list[ChatMessage]:
    """Where the template has no place for a system message, the user says it."""
    turns: list[tuple[Speaker, list[ChatMessage]]] = []
    for message in messages:
        role, last = message.role, turns[-1][0] if turns else None
        if role in _SYSTEM:
            before = () if last in (None, Speaker.SYSTEM) else ("system", "user", "assistant")
            role = Speaker.SYSTEM if shows(*before, "system", "user") else Speaker.USER
        if role is last and role is not Speaker.TOOL and not turns[-1][1][-1].tool_calls:
            group = turns[-1][1]
            if group[-1].role in _SYSTEM or message.role in _SYSTEM or not shows("user", "user"):
                group.append(message)
                continue
        if (filler := _FILLERS.get((last, role))) and not shows("user", "user"):
            turns.append((filler, [ChatMessage(filler)]))
        turns.append((role, [message]))
    return [replace(group[-1], role=role, parts=_joined(group)) for role, group in turns]


def as_user(message: ChatMessage) -> ChatMessage:
    return replace(message, role=Speaker.USER) if message.role in _SYSTEM else message


def _joined(group: Sequence[ChatMessage]) -> tuple[str | Picture, ...]:
    """The empty parts make a blank line between messages."""
    return tuple(part for message in group for part in ("", *message.parts))[1:]


def with_calls_for(messages: Sequence[ChatMessage], form: ToolFormat) -> list[ChatMessage]:
    result: list[ChatMessage] = []
    # Calls that wait to be written just before their results.
    waiting: dict[str, ToolCall] = {}
    for message in messages:
        if form.short_ids:
            calls = tuple(replace(call, id=_short(call.id)) for call in message.tool_calls)
            message = replace(message, tool_calls=calls, tool_call_id=_short(message.tool_call_id))
        if form.text_as_reasoning and message.tool_calls:
            reasoning = f"{message.reasoning}\n\n{message.text}".strip()
            message = replace(message, parts=(), reasoning=reasoning)
        if message.role is not Speaker.TOOL:
            result += map(_calling, waiting.values())
            waiting = {}
        elif call := waiting.pop(message.tool_call_id, None):
            result.append(_calling(call))
        if form.one_call_per_turn and len(message.tool_calls) > 1:
            waiting = {call.id: call for call in message.tool_calls}
            if not message.text:
                continue
            message = replace(message, tool_calls=())
        result.append(message)
    return [*result, *map(_calling, waiting.values())]


def _calling(call: ToolCall) -> ChatMessage:
    return ChatMessage(Speaker.ASSISTANT, tool_calls=(call,))


def _short(call_id: str) -> str:
    if _SHORT_ID.fullmatch(call_id):
        return call_id
    return xxhash.xxh3_64_hexdigest(call_id.encode(errors="replace"))[:9]
