"""The common chat layouts, for a model whose own template is missing or broken."""

# What opens a turn, and what closes it.
_TAGGED = {
    "ChatML": ("<|im_start|>ROLE\n", "<|im_end|>\n"),
    "Llama 3": ("<|start_header_id|>ROLE<|end_header_id|>\n\n", "<|eot_id|>"),
    "Phi": ("<|ROLE|>\n", "<|end|>\n"),
}
# What goes around the user's text, and what follows a reply. These have no system role.
_PAIRED = {
    "Gemma": ("<start_of_turn>user\n", "<end_of_turn>\n<start_of_turn>model\n", "<end_of_turn>\n"),
    "Mistral": ("[INST] ", " [/INST]", "</s>"),
    "Plain text": ("User: ", "\n\nAssistant:", "\n\n"),
}

# ChatML with calls as JSON between tags, which many models besides Qwen are trained on.
_WITH_TOOLS = r"""
{%- set has_system = messages[0].role == 'system' %}
{%- if tools %}
  {{- '<|im_start|>system\n' ~ (messages[0].content ~ '\n\n' if has_system else '') }}
  {{- 'These tools can be called:\n<tools>\n' }}
  {%- for tool in tools %}{{ tool | tojson ~ '\n' }}{% endfor %}
  {{- '</tools>\nTo call one, write:\n<tool_call>\n' }}
  {{- '{"name": NAME, "arguments": ARGUMENTS}\n</tool_call><|im_end|>\n' }}
{%- endif %}
{%- for m in (messages[1:] if tools and has_system else messages) %}
  {%- if m.role == 'tool' %}
    {{- '<|im_start|>user' if loop.first or loop.previtem.role != 'tool' }}
    {{- '\n<tool_response>\n' ~ m.content ~ '\n</tool_response>' }}
    {{- '<|im_end|>\n' if loop.last or loop.nextitem.role != 'tool' }}
  {%- else %}
    {{- '<|im_start|>' ~ m.role ~ '\n' ~ m.content }}
    {%- for call in m.tool_calls %}
      {{- '\n' if m.content or not loop.first }}
      {{- '<tool_call>\n' ~ call.function | tojson ~ '\n</tool_call>' }}
    {%- endfor %}
    {{- '<|im_end|>\n' }}
  {%- endif %}
{%- endfor %}
{{- '<|im_start|>assistant\n' }}"""


def builtin_templates() -> dict[str, str]:
    """Jinja source by display name. BOS is left out: it is added where the model wants one."""
    templates = {}
    for name, (opening, closing) in _TAGGED.items():
        turn = f"{opening!r}.replace('ROLE', m.role) ~ m.content ~ {closing!r}"
        templates[name] = _each_message(turn) + _write(repr(opening.replace("ROLE", "assistant")))
    for name, (before, after, closing) in _PAIRED.items():
        user, reply = f"{before!r} ~ m.content ~ {after!r}", f"m.content ~ {closing!r}"
        turn = f"{user} if m.role == 'user' else ({reply} if m.role == 'assistant' else '')"
        templates[name] = _each_message(turn)
    return {**templates, "ChatML with tools": _WITH_TOOLS}


def _each_message(expression: str) -> str:
    return "{% for m in messages %}" + _write(expression) + "{% endfor %}"


def _write(expression: str) -> str:
    return "{{ " + expression + " }}"
