"""Which tools a request offers, and the grammar that holds the model to its choice."""

import re
from collections.abc import Sequence

from antiphon.core.errors import AntiphonError
from antiphon.core.reasoning import HARMONY_ANSWER
from antiphon.engine.grammar.gbnf import literal
from antiphon.engine.grammar.rules import UNSOUND, SchemaRules
from antiphon.engine.grammar.settings import grammar_for
from antiphon.engine.protocol.calls import TOOL_NAME
from antiphon.engine.protocol.formats import HARMONY, ToolFormat
from antiphon.engine.protocol.messages import ChatRequest, Tool, ToolChoice


def offered_tools(request: ChatRequest) -> tuple[Tool, ...]:
    names: set[str] = set()
    for tool in request.tools:
        if not TOOL_NAME.fullmatch(tool.name) or tool.name in names:
            raise AntiphonError(
                "A tool cannot be named “{name}”.",
                "Give each its own name, of up to 128 letters, digits and _ . : - signs.",
                name=tool.name[:200],
            )
        names.add(tool.name)
    if is_forced(request) and not _callable(request):
        raise AntiphonError(
            "The tool choice asks for a tool that the request does not list.",
            "Add it to the tools.",
        )
    return () if request.tool_choice is ToolChoice.NONE else request.tools


def is_forced(request: ChatRequest) -> bool:
    return request.tool_choice not in (ToolChoice.AUTO, ToolChoice.NONE)


def grammar_of(request: ChatRequest, form: ToolFormat | None) -> str:
    """`form` is None if no tools are offered. A JSON schema binds answers, and not calls."""
    answer = grammar_for(request.sampling)
    if form is None or not (answer or is_forced(request)):
        return answer
    if request.sampling.grammar.strip():
        raise AntiphonError(
            "A grammar cannot be used together with tools.", "Remove one, or use a JSON schema."
        )
    ways, rules = _call_rules(_callable(request), form)
    if not is_forced(request):
        ways.append(f"{literal(HARMONY_ANSWER if form is HARMONY else '')} tool--answer")
        rules.append(re.sub("^root ::=", "tool--answer ::=", answer, flags=re.M))
    return "\n".join([f"root ::= {' | '.join(ways)}", *rules])


def _callable(request: ChatRequest) -> list[Tool]:
    choice = request.tool_choice
    return [t for t in request.tools if not isinstance(choice, Tool) or t.name == choice.name]


def _call_rules(tools: Sequence[Tool], form: ToolFormat) -> tuple[list[str], list[str]]:
    ways, rules = [], list[str]()
    before, after = form.frame
    for number, tool in enumerate(tools):
        writer = SchemaRules(f"tool--{number}", tool.parameters)
        try:
            arguments = writer.arguments(form.notation)
        except UNSOUND as error:
            raise AntiphonError(
                "The parameters of the tool {name} cannot be enforced: {reason}.",
                "Correct its JSON schema.",
                name=tool.name,
                reason=str(error)[:200],
            ) from None
        ways.append(f"{literal(before.replace('NAME', tool.name))} {arguments} {literal(after)}")
        rules += writer.lines
    return ways, rules
