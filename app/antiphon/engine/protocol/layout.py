"""A client's messages in the shape that one model's template accepts."""

import re
from collections.abc import Sequence
from functools import cached_property

from antiphon.core.errors import AntiphonError, Fix
from antiphon.engine.marks import Marks
from antiphon.engine.protocol.formats import FORMATS, ToolFormat
from antiphon.engine.protocol.messages import ChatMessage, Speaker, Tool, ToolCall
from antiphon.engine.protocol.turns import as_user, in_turns, with_calls_for
from antiphon.engine.protocol.variables import marked, variables_of, with_marked_pictures
from antiphon.engine.templates import ChatTemplate

_PROBE_SCHEMA = {"type": "object", "properties": {"key": {"type": "string", "description": "Key"}}}
_PROBE_TOOL = Tool("probe", "probe-description", _PROBE_SCHEMA)
_PROBE_CHAT = (
    ChatMessage(Speaker.USER, ("Hello",)),
    ChatMessage(Speaker.ASSISTANT, tool_calls=(ToolCall("probe0001", "probe", '{"key":"value"}'),)),
    ChatMessage(Speaker.TOOL, ("Done",), tool_call_id="probe0001"),
)


class Layout:
    """What a template can do is found by trying it, once, when a request first needs to know."""

    def __init__(self, template: ChatTemplate) -> None:
        self._template = template

    def tool_format(self) -> ToolFormat:
        if self._tool_format is None:
            raise AntiphonError(
                "This model's chat template has no known tool format.",
                "Send no tools, or use a template in the style of Qwen, Llama 3, Mistral, "
                "Gemma 4 or gpt-oss.",
                Fix.CHOOSE_TEMPLATE,
            )
        return self._tool_format

    def render(
        self,
        messages: Sequence[ChatMessage],
        tools: Sequence[Tool],
        thinking: bool | None,
        marks: Marks,
    ) -> str:
        self._template.check()
        messages = [with_marked_pictures(message, marks) for message in messages]
        if any(message.tool_calls or message.role is Speaker.TOOL for message in messages):
            messages = with_calls_for(messages, self.tool_format())
            if messages[-1].role is Speaker.TOOL and not self._keeps_system_after_results:
                messages = [as_user(message) for message in messages]
        variables = variables_of(in_turns(messages, self._template.shows), tools)
        plain_messages, plain_tools = marked(variables, marks)
        return self._template.render_messages(plain_messages, plain_tools, thinking)

    @cached_property
    def _tool_format(self) -> ToolFormat | None:
        self._template.check()
        text = "".join(self._try(_PROBE_CHAT).split())
        known = (form for form in FORMATS if re.search(form.sample, text))
        return next(known, None) if _PROBE_TOOL.description in text else None

    @cached_property
    def _keeps_system_after_results(self) -> bool:
        system = ChatMessage(Speaker.SYSTEM, ("probe-system",))
        return system.text in self._try([system, *_PROBE_CHAT])

    def _try(self, messages: Sequence[ChatMessage]) -> str:
        try:
            return self._template.render_messages(*variables_of(messages, [_PROBE_TOOL]), None)
        except AntiphonError:
            return ""
