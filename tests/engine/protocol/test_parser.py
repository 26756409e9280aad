import json
import random

import pytest

from antiphon.core.reasoning import split_reply
from antiphon.engine.protocol import formats
from antiphon.engine.protocol.messages import Tool
from antiphon.engine.protocol.parser import ReplyParser
from tests.support.tool_templates import ARGUMENTS, WEATHER, WRITTEN, name_of

every_format = pytest.mark.parametrize("form", formats.FORMATS, ids=name_of)


def parsed(form, chunks, tool=WEATHER, **options):
    parser = ReplyParser(form, {tool.name: tool}, **options)
    deltas = [*map(parser.feed, chunks), parser.finish()]
    reply = parser.reply
    assert "".join(delta.reasoning for delta in deltas) == reply.reasoning
    assert "".join(delta.content for delta in deltas) == reply.content
    assert tuple(call for delta in deltas for call in delta.calls) == reply.calls
    assert len({call.id for call in reply.calls}) == len(reply.calls)
    calls = [(call.name, json.loads(call.arguments.encode())) for call in reply.calls]
    return reply.reasoning, reply.content, calls


def however_cut(form, text, **options):
    whole = parsed(form, [text], **options)
    for chunks in (text, *([text[:at], text[at:]] for at in range(len(text)))):
        assert parsed(form, chunks, **options) == whole
    return whole


@every_format
def test_a_call_is_read_however_it_is_cut(form):
    assert however_cut(form, WRITTEN[form]) == ("", "", [("weather", ARGUMENTS)])


@every_format
def test_a_call_cut_short_is_content(form):
    text = WRITTEN[form][: WRITTEN[form].index("Oslo")]
    expected = text.partition("<|message|>")[2] if form is formats.HARMONY else text
    assert however_cut(form, text) == ("", expected, [])


def test_reasoning_text_and_several_calls():
    call = WRITTEN[formats.QWEN]
    text = f"<think>\nTwo {call}?\n</think>\n\nLooking.\n{call}\n{call}\n"
    expected = (f"Two {call}?", "Looking.", [("weather", ARGUMENTS)] * 2)
    assert however_cut(formats.QWEN, text) == expected
    assert however_cut(formats.QWEN, text, parallel_calls=False)[2] == expected[2][:1]


def test_harmony_reasons_and_then_calls():
    text = "<|channel|>analysis<|message|>Hm.<|end|><|start|>assistant" + WRITTEN[formats.HARMONY]
    assert however_cut(formats.HARMONY, text) == ("Hm.", "", [("weather", ARGUMENTS)])


@pytest.mark.parametrize(
    "bad",
    [
        "<tool_call> is a tag. ",
        '<tool_call>{"name": "weather", "arguments": {</tool_call>',
        '<tool_call>{"name": "weather", "arguments": [1]}</tool_call>',
        '<tool_call>{"name": "weather", "arguments": {"a": NaN}}</tool_call>',
        '<tool_call>{"arguments": {}}</tool_call>',
    ],
)
def test_a_bad_call_is_content_and_spoils_no_other(bad):
    found = however_cut(formats.QWEN, bad + WRITTEN[formats.QWEN])
    assert found == ("", bad.rstrip(), [("weather", ARGUMENTS)])


def test_arguments_may_hold_the_tags_of_their_format():
    arguments = {"city": '</tool_call>"}\\', "half": "\ud800"}
    text = f"<tool_call>{json.dumps({'name': 'weather', 'arguments': arguments})}</tool_call>"
    assert however_cut(formats.QWEN, text)[2] == [("weather", arguments)]
    text = '<|tool_call>call:f{a b:[<|"|><tool_call|>,c:"<|"|>,{d:None}],e:-1.5}<tool_call|>'
    expected = {"a b": ['<tool_call|>,c:"', {"d": None}], "e": -1.5}
    assert however_cut(formats.GEMMA_4, text)[2] == [("f", expected)]


@pytest.mark.parametrize(
    ("schema", "written", "value"),
    [
        ({"type": "string"}, "42", "42"),
        ({"type": "string"}, "  a</parameter>b\n", "  a</parameter>b\n"),
        ({"$ref": "#/$defs/code"}, "42", "42"),
        ({"type": "boolean"}, "True", True),
        ({"anyOf": [{"type": "string"}, {"type": "null"}]}, "None", None),
        ({"type": ["string", "null"]}, "7", "7"),
        ({"type": "array"}, '[1, "a"]', [1, "a"]),
        ({"type": "integer"}, "many", "many"),
        (None, "2.5", 2.5),
    ],
)
def test_the_schema_gives_xml_values_their_type(schema, written, value):
    tool = Tool("f", "", {"properties": {"a": schema}, "$defs": {"code": {"enum": ["42"]}}})
    text = f"<tool_call>\n<function=f>\n<parameter=a>\n{written}\n</parameter>\n</function>"
    assert however_cut(formats.QWEN_XML, text, tool=tool)[2] == [("f", {"a": value})]


@pytest.mark.parametrize("text", ['{"name": "Ada"} ', f"Write {WRITTEN[formats.LLAMA_3]}"])
def test_json_that_is_only_an_answer_stays_one(text):
    assert however_cut(formats.LLAMA_3, text) == ("", text, [])


@pytest.mark.parametrize("opened", [False, True])
@pytest.mark.parametrize(
    "text",
    [
        "  Plain <think> text \n",
        "\n<think>\n a \n</think>\n\nb ",
        "a</think>b",
        "<think>unfinished </thi",
        "<|channel>thought\na<channel|>b",
        "<|channel|>analysis<|message|>a<|end|><|start|>assistant<|channel|>final<|message|>b",
    ],
)
def test_reasoning_is_told_apart_as_in_the_window(text, opened):
    parts = split_reply(text, opened)
    assert however_cut(None, text, starts_in_reasoning=opened) == (
        parts.reasoning,
        parts.answer,
        [],
    )


def test_only_what_may_become_a_tag_is_held_back():
    parser = ReplyParser(formats.QWEN, {})
    assert [parser.feed(text).content for text in ("a <to", "y", " b")] == ["a", " <toy", " b"]


@every_format
def test_mangled_replies_parse_the_same_in_any_pieces(form):
    dice = random.Random(9)
    bits = [*WRITTEN.values(), "<think>", "</think>", "<|end|>", "[" * 2000, *'\\"{}<\n é']
    calls = 0
    for _ in range(250):
        text = WRITTEN[form] * dice.randint(1, 2)
        for _ in range(dice.randint(1, 3)):
            at = dice.randrange(len(text) + 1)
            text = text[:at] + dice.choice(bits) + text[at + dice.choice((0, 1, 9)) :]
        cuts = sorted(dice.choices(range(len(text)), k=40))
        chunks = [text[a:b] for a, b in zip([0, *cuts], [*cuts, None], strict=True)]
        whole = parsed(form, [text])
        assert parsed(form, chunks) == whole, text
        calls += bool(whole[2])
    assert 10 < calls < 240
