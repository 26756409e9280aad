"""Reading one model family's way of writing calls. Each raises ValueError on anything else."""

import json
import re
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from antiphon.engine.grammar.notations import GEMMA
from antiphon.engine.grammar.schemas import types_of
from antiphon.engine.protocol.messages import Tool, ToolCall
from antiphon.engine.protocol.reader import Reader, Reading

Tools = Mapping[str, Tool]

TOOL_NAME = re.compile(r"[A-Za-z0-9_.:-]{1,128}")

_BARE_KEY = re.compile(r"(?<=[{,])([^{}\[\],:]+):")
# Templates print these as Python does.
_PYTHON_WORDS = {"True": "true", "False": "false", "None": "null"}
_PYTHON_WORD = re.compile(r"(?<=[:,\[])(True|False|None)(?=[,}\]])")


def call_of(name: object, arguments: object, written_id: object = "") -> ToolCall:
    """Its ID is the one that the model wrote, if any."""
    if isinstance(arguments, str):
        arguments = _loads(arguments)
    if not (isinstance(name, str) and TOOL_NAME.fullmatch(name) and isinstance(arguments, dict)):
        raise ValueError("not a name and its arguments")
    text = json.dumps(arguments, ensure_ascii=False, allow_nan=False)
    # Half a surrogate pair goes back to being an escape, since UTF-8 has no place for it.
    text = text.encode(errors="backslashreplace").decode()
    return ToolCall(written_id if isinstance(written_id, str) else "", name, text)


def read_tagged_json(reader: Reader, _tools: Tools) -> Reading[list[ToolCall]]:
    yield from reader.expect("<tool_call>")
    call = _from_object((yield from _json(reader, "{")))
    yield from reader.space()
    yield from reader.accept("</tool_call>")
    return [call]


def read_bare_json(reader: Reader, tools: Tools) -> Reading[list[ToolCall]]:
    """With no tag to go by, only a known name tells a call from an answer in JSON."""
    yield from reader.accept("<|python_tag|>")
    call = _from_object((yield from _json(reader, "{")))
    if call.name not in tools:
        raise ValueError("not a tool")
    return [call]


def read_json_list(reader: Reader, _tools: Tools) -> Reading[list[ToolCall]]:
    yield from reader.expect("[TOOL_CALLS]")
    if not (objects := (yield from _json(reader, "["))):
        raise ValueError("no calls")
    return [_from_object(each) for each in objects]


def read_name_then_json(reader: Reader, _tools: Tools) -> Reading[list[ToolCall]]:
    yield from reader.expect("[TOOL_CALLS]")
    name, marker = yield from reader.through("[CALL_ID]", "[ARGS]")
    written_id = (yield from reader.through("[ARGS]"))[0] if marker == "[CALL_ID]" else ""
    return [call_of(name.strip(), (yield from _json(reader, "{")), written_id)]


def read_xml(reader: Reader, tools: Tools) -> Reading[list[ToolCall]]:
    yield from reader.expect("<tool_call>")
    yield from reader.expect("<function=")
    name, _ = yield from reader.through(">")
    schema = tools[name].parameters if name in tools else {}
    arguments = {}
    following: str | None = yield from reader.expect("<parameter=", "</function>")
    while following == "<parameter=":
        key, _ = yield from reader.through(">")
        parts: list[str] = []
        following = None
        while not following:  # A value may itself hold the closing tag.
            parts += yield from reader.through("</parameter>")
            parts.append((yield from reader.space()))
            following = yield from reader.accept("<parameter=", "</function>")
        text = "".join(parts[:-2]).removeprefix("\n").removesuffix("\n")
        arguments[key] = _typed(text, types_of(schema, key))
    yield from reader.space()
    yield from reader.accept("</tool_call>")
    return [call_of(name, arguments)]


def read_gemma(reader: Reader, _tools: Tools) -> Reading[list[ToolCall]]:
    yield from reader.expect("<|tool_call>")
    yield from reader.expect("call:")
    name, before = yield from reader.through("{")
    parts = []
    while True:
        text, marker = yield from reader.through(GEMMA.quote, "<tool_call|>")
        text = _PYTHON_WORD.sub(lambda word: _PYTHON_WORDS[word[0]], before + text)
        parts.append(_BARE_KEY.sub(lambda key: json.dumps(key[1].strip()) + ":", text))
        if marker != GEMMA.quote:
            return [call_of(name.strip(), "".join(parts))]
        parts.append(json.dumps((yield from reader.through(GEMMA.quote))[0]))
        before = ""


def _json(reader: Reader, opening: str) -> Reading[Any]:
    """Brackets are counted, so that the text is decoded only once, when it is whole."""
    parts, depth, in_string = [(yield from reader.expect(opening))], 1, False
    while depth:
        markers = ("\\\\", '\\"', '"') if in_string else ('"', "{", "}", "[", "]", "<")
        text, marker = yield from reader.through(*markers)
        parts += text, marker
        if marker == "<":
            raise ValueError("a tag came before the JSON was closed")
        in_string ^= marker == '"'
        depth += (marker in "{[") - (marker in "}]")
    return _loads("".join(parts))


def _loads(text: str) -> Any:
    return json.loads(text, strict=False)  # Models write real line breaks in strings.


def _from_object(value: Any) -> ToolCall:
    if not isinstance(value, dict):
        raise ValueError("not an object")
    arguments = value.get("arguments", value.get("parameters", {}))
    return call_of(value.get("name"), arguments, value.get("id"))


def _typed(text: str, types: set[str]) -> Any:
    """The XML form has no quotes, so only the schema tells the text 42 from the number."""
    with suppress(ValueError):
        value = _loads(_PYTHON_WORDS.get(text.strip(), text))
        fitting = {
            bool: {"boolean"},
            int: {"integer", "number"},
            float: {"number"},
            list: {"array"},
            dict: {"object"},
            type(None): {"null"},
        }.get(type(value))
        if fitting and ("string" not in types or fitting & types):
            return value
    return text
