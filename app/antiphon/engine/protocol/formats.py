"""The known ways of writing tool calls."""

from collections.abc import Callable
from dataclasses import dataclass

from antiphon.engine.grammar.notations import GEMMA, JSON, XML, Notation
from antiphon.engine.protocol import calls
from antiphon.engine.protocol.messages import ToolCall
from antiphon.engine.protocol.reader import Reader, Reading


@dataclass(frozen=True, slots=True)
class ToolFormat:
    # How a template writes a call of `probe` with {"key": "value"}: a regex, white space aside.
    sample: str
    # What a forced call has around its arguments. NAME stands for the tool's.
    frame: tuple[str, str]
    # The last text of a call, before the token that ends the turn.
    closing: str
    # What starts a call, and what reads one from there. Harmony has a channel for them instead.
    openings: tuple[str, ...] = ()
    read: Callable[[Reader, calls.Tools], Reading[list[ToolCall]]] | None = None
    notation: Notation = JSON
    may_follow_text: bool = True
    one_call_per_turn: bool = False
    # The template insists on IDs of nine letters and digits.
    short_ids: bool = False
    # The template would put a message's text after its calls' results, and end the turn there.
    text_as_reasoning: bool = False


QWEN = ToolFormat(
    sample=r'<tool_call>\{"name":"probe","arguments":\{"key":"value"\}\}</tool_call>',
    frame=('<tool_call>\n{"name": "NAME", "arguments": ', "}\n</tool_call>"),
    closing="</tool_call>",
    openings=("<tool_call>",),
    read=calls.read_tagged_json,
)
QWEN_XML = ToolFormat(
    sample="<tool_call><function=probe><parameter=key>value</parameter></function></tool_call>",
    frame=("<tool_call>\n<function=NAME>\n", "</function>\n</tool_call>"),
    closing="</tool_call>",
    openings=("<tool_call>",),
    read=calls.read_xml,
    notation=XML,
)
LLAMA_3 = ToolFormat(
    sample=r'<\|end_header_id\|>\{"name":"probe","parameters":\{"key":"value"\}\}',
    frame=('{"name": "NAME", "parameters": ', "}"),
    closing="}",
    openings=("{", "<|python_tag|>"),
    read=calls.read_bare_json,
    may_follow_text=False,
    one_call_per_turn=True,
)
MISTRAL = ToolFormat(
    sample=r'\[TOOL_CALLS\]\[\{"name":"probe","arguments":\{"key":"value"\}',
    frame=('[TOOL_CALLS][{"name": "NAME", "arguments": ', "}]"),
    closing="]",
    openings=("[TOOL_CALLS]",),
    read=calls.read_json_list,
    short_ids=True,
)
MISTRAL_ARGS = ToolFormat(
    sample=r'\[TOOL_CALLS\]probe(\[CALL_ID\]\w+)?\[ARGS\]\{"key":"value"\}',
    frame=("[TOOL_CALLS]NAME[ARGS]", ""),
    closing="}",
    openings=("[TOOL_CALLS]",),
    read=calls.read_name_then_json,
    short_ids=True,
)
GEMMA_4 = ToolFormat(
    sample=r'<\|tool_call>call:probe\{key:<\|"\|>value<\|"\|>\}<tool_call\|>',
    frame=("<|tool_call>call:NAME", "<tool_call|>"),
    closing="<tool_call|>",
    openings=("<|tool_call>",),
    read=calls.read_gemma,
    notation=GEMMA,
    text_as_reasoning=True,
)
HARMONY = ToolFormat(
    sample=r'to=functions\.probe.{0,50}<\|message\|>\{"key":"value"\}',
    frame=("<|channel|>commentary to=functions.NAME <|constrain|>json<|message|>", ""),
    closing="}",
    one_call_per_turn=True,
)

FORMATS = (QWEN, QWEN_XML, LLAMA_3, MISTRAL, MISTRAL_ARGS, GEMMA_4, HARMONY)
