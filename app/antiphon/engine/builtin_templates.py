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
    return templates


def _each_message(expression: str) -> str:
    return "{% for m in messages %}" + _write(expression) + "{% endfor %}"


def _write(expression: str) -> str:
    return "{{ " + expression + " }}"
