"""Messages and tools as the plain data that templates take."""

import json
from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby
from typing import Any

from antiphon.core.errors import AntiphonError
from antiphon.core.picture import Picture
from antiphon.engine.marks import Marks
from antiphon.engine.protocol.messages import ChatMessage, Speaker, Tool, ToolCall


def texts_in(messages: Sequence[ChatMessage], tools: Sequence[Tool]) -> list[str]:
    """All that the client wrote, for counting it and for choosing marks that it lacks."""
    texts = [text for m in messages for text in (m.text, m.reasoning, m.tool_call_id)]
    for call in (call for message in messages for call in message.tool_calls):
        texts += call.id, call.name, json.dumps(arguments_of(call), ensure_ascii=False)
    return texts + [json.dumps(_declared(tool), ensure_ascii=False) for tool in tools]


def with_marked_pictures(message: ChatMessage, marks: Marks) -> ChatMessage:
    """Line breaks come between parts of text, but not around a picture."""
    if all(isinstance(part, str) for part in message.parts):
        return message
    runs = []
    for is_text, parts in groupby(message.parts, lambda part: isinstance(part, str)):
        texts = (marks.picture(part) if isinstance(part, Picture) else part for part in parts)
        runs.append(("\n" if is_text else "").join(texts))
    return replace(message, parts=("".join(runs),))


def variables_of(
    messages: Sequence[ChatMessage], tools: Sequence[Tool]
) -> tuple[list[dict[str, Any]], list[dict[str, Any]]]:
    names, written = {}, []
    for message in messages:
        plain: dict[str, Any] = {"role": message.role.value, "content": message.text}
        if message.reasoning:
            plain["reasoning_content"] = message.reasoning
            if message.tool_calls and not message.text:  # gpt-oss refuses the two together.
                plain["thinking"] = message.reasoning
        for call in message.tool_calls:
            names[call.id] = call.name
            function = {"name": call.name, "arguments": arguments_of(call)}
            entry = {"id": call.id, "type": "function", "function": function}
            plain.setdefault("tool_calls", []).append(entry)
        if message.role is Speaker.TOOL:
            answered = message.tool_call_id
            plain |= {"tool_call_id": answered, "name": names.get(answered, "")}
        written.append(plain)
    return written, [_declared(tool) for tool in tools]


def _declared(tool: Tool) -> dict[str, Any]:
    parameters = dict(tool.parameters) or {"type": "object", "properties": {}}
    function = {"name": tool.name, "description": tool.description, "parameters": parameters}
    return {"type": "function", "function": function}


def arguments_of(call: ToolCall) -> dict[str, Any]:
    try:
        if isinstance(arguments := json.loads(call.arguments.strip() or "{}"), dict):
            return arguments
    except (ValueError, RecursionError):
        pass
    raise AntiphonError(
        "The arguments of the earlier call of {name} are not a JSON object.",
        "Send them back as they were given.",
        name=call.name[:200],
    )


def marked(value: Any, marks: Marks) -> Any:
    if isinstance(value, dict):
        return {marks.text(key): marked(item, marks) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [marked(item, marks) for item in value]
    return marks.text(value) if isinstance(value, str) else value
