"""A small template in each tool format, and the same call as each kind of model writes it."""

import json

from antiphon.engine.builtin_templates import builtin_templates
from antiphon.engine.protocol import formats
from antiphon.engine.protocol.messages import ChatMessage, Speaker, Tool

WITH_TOOLS = builtin_templates()["ChatML with tools"]

WEATHER = Tool(
    "weather",
    "The forecast for a city",
    {
        "type": "object",
        "properties": {
            "city": {"type": "string", "maxLength": 12},
            "days": {"type": "integer", "minimum": 1, "maximum": 7},
        },
        "required": ["city", "days"],
    },
)

# Spaced and ordered as no template would write it back.
_JSON = '{"days":2,  "city":"Oslo"}'
WRITTEN = {
    formats.QWEN: f'<tool_call>{{"name":"weather","arguments":{_JSON}}}</tool_call>',
    formats.QWEN_XML: "<tool_call><function=weather><parameter=days>2</parameter>\n"
    "<parameter=city>\nOslo\n</parameter></function></tool_call>",
    formats.LLAMA_3: f'<|python_tag|>{{"name":"weather","parameters":{_JSON}}}',
    formats.MISTRAL: f'[TOOL_CALLS] [{{"name":"weather","arguments":{_JSON},"id":"abcdefghi"}}]',
    formats.MISTRAL_ARGS: f"[TOOL_CALLS]weather[CALL_ID]abcdefghi[ARGS]{_JSON}",
    formats.GEMMA_4: '<|tool_call>call:weather{days:2, city:<|"|>Oslo<|"|>}<tool_call|>',
    formats.HARMONY: f"<|channel|>commentary to=functions.weather json<|message|>{_JSON}",
}
ARGUMENTS = json.loads(_JSON)

_EACH = "{% for key, value in f.arguments.items() %}"
_CALLS = {
    formats.QWEN: "<tool_call>{{ f | tojson }}</tool_call>",
    formats.QWEN_XML: "<tool_call><function={{ f.name }}>"
    + _EACH
    + "<parameter={{ key }}>{{ value }}</parameter>{% endfor %}</function></tool_call>",
    formats.LLAMA_3: "{{ {'name': f.name, 'parameters': f.arguments} | tojson }}",
    formats.MISTRAL: "[TOOL_CALLS][{{ dict(f, id=call.id) | tojson }}]",
    formats.MISTRAL_ARGS: "[TOOL_CALLS]{{ f.name }}[ARGS]{{ f.arguments | tojson }}",
    formats.GEMMA_4: "<|tool_call>call:{{ f.name ~ '{' }}"
    + _EACH
    + '{{ key }}:<|"|>{{ value }}<|"|>{% endfor %}}<tool_call|>',
    formats.HARMONY: " to=functions.{{ f.name }}<|message|>{{ f.arguments | tojson }}",
}


def template_in(form):
    return (
        "{{ tools | tojson if tools }}{% for m in messages %}"
        "<|im_start|>{{ m.role }}{{ m.tool_call_id }}<|end_header_id|>{{ m.content }}"
        "{% for call in m.tool_calls %}{% set f = call.function %}"
        + _CALLS[form]
        + "{% endfor %}<|im_end|>{% endfor %}<|im_start|>assistant<|end_header_id|>"
    )


def name_of(form):
    return next(name for name, value in vars(formats).items() if value is form)


def says(role, *parts, **fields):
    return ChatMessage(Speaker(role), parts, **fields)


def answered(reply, *results):
    """The messages that an agent adds after a reply."""
    pairs = zip(reply.calls, results, strict=True)
    return (
        says("assistant", reply.content, tool_calls=reply.calls),
        *(says("tool", result, tool_call_id=call.id) for call, result in pairs),
    )
