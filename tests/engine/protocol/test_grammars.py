"""Forced calls, checked by llama.cpp's own grammar engine."""

import json
import re
from contextlib import suppress
from dataclasses import replace

import pytest

from antiphon.core.errors import AntiphonError
from antiphon.core.progress import Watch
from antiphon.core.request import Prompt
from antiphon.core.sampling import Sampling
from antiphon.engine.grammar.settings import check_sampler
from antiphon.engine.protocol import formats
from antiphon.engine.protocol.choice import grammar_of
from antiphon.engine.protocol.messages import ChatRequest, Tool, ToolChoice
from antiphon.llama.model import Model
from tests.support.rig import GREEDY
from tests.support.tool_templates import WEATHER, name_of, says, template_in

BOOKING = Tool(
    "book",
    parameters={
        "properties": {
            "room": {"type": "string", "pattern": r"^[A-C]-\d{2}$"},
            "kind": {"enum": ['a "b"', "c\\d"]},
            "guests": {"type": "array", "items": {"$ref": "#/$defs/guest"}, "maxItems": 2},
            "paid": {"type": "boolean"},
        },
        "required": ["room", "kind", "guests"],
        "$defs": {
            "guest": {
                "properties": {"age": {"type": "integer", "minimum": 18, "maximum": 120}},
                "required": ["age"],
            }
        },
    },
)


@pytest.fixture(scope="module")
def allows(tiny_model):
    with Model(tiny_model("spm"), 0, Watch()) as model:

        def check(text, request):
            vocabulary = model.vocabulary
            tokens = (*vocabulary.tokenize(text, continuing=True), min(vocabulary.end_tokens))
            prompt = Prompt(model.path, "", (), grammar=grammar_of(request, formats.LLAMA_3))
            check_sampler(model, GREEDY, prompt)
            with suppress(AntiphonError):
                check_sampler(model, GREEDY, replace(prompt, reply_tokens=tokens))
                return True
            return False

        yield check


@pytest.mark.parametrize("form", formats.FORMATS, ids=name_of)
def test_even_random_weights_make_a_valid_call_of_the_named_tool(client, form):
    model = client(chat_template=template_in(form))
    request = ChatRequest((says("user", "Hi"),), tools=(WEATHER, BOOKING), tool_choice=Tool("book"))
    for seed in range(2):
        reply, _ = model.ask(request, 400, sampling=replace(GREEDY, temperature=2.0, seed=seed))
        (call,) = reply.calls
        booking = json.loads(call.arguments)
        assert (call.name, reply.content) == ("book", "")
        assert re.fullmatch(r"[A-C]-\d\d", booking["room"]) and booking["kind"] in ('a "b"', "c\\d")
        assert len(booking["guests"]) <= 2 and booking.get("paid", True) in (True, False)
        assert all(18 <= guest["age"] <= 120 for guest in booking["guests"])


TREE = {"type": "array", "items": {"$ref": "#/properties/a"}}
OPTIONAL = {"properties": {"x": {"const": 1}, "y": {"const": 2}}}


@pytest.mark.parametrize(
    ("schema", "good", "bad"),
    [
        ({"type": "integer", "minimum": -12, "maximum": 305}, [-12, 0, 99, 305], [-13, 306, 1.5]),
        ({"type": "number", "exclusiveMinimum": 0, "maximum": 1}, [0.01, 1], [0, 1.5, -0.5]),
        ({"type": "number", "minimum": 0.5, "maximum": 2.5}, [0.5, 0.7, 2.25], [0.25, 2.75]),
        ({"type": "number", "minimum": -0.2, "maximum": -0.1}, [-0.15], [0, -0.3]),
        ({"type": "number"}, [-1234.5, 10**12], ["1"]),
        ({"type": "string", "minLength": 1, "maxLength": 300}, ['é"\n'], ["", "a" * 301]),
        ({"type": "string", "format": "date"}, ["2026-02-28"], ["2026-13-01"]),
        ({"type": "string", "pattern": r"^(?:a|b\.)+[^x-]?$"}, ["ab.", "ay"], ["bb", "a-"]),
        ({"type": "string", "pattern": "^(?!x)"}, ["not enforced"], [1]),
        ({"type": "string", "pattern": "^a*+$"}, ["not enforced"], [1]),
        ({"type": ["boolean", "null"]}, [True, None], [0]),
        ({"description": "Anything"}, [1, "a", {"k": [None]}], []),
        ({"enum": [[1], {"k": "v"}]}, [[1], {"k": "v"}], [[2], {}]),
        ({"type": "array", "minItems": 2, "maxItems": 2}, [[1, 2]], [[1], [1, 2, 3]]),
        (TREE, [[], [[], [[]]]], [[1]]),
        (OPTIONAL, [{}, {"y": 2}, {"x": 1, "y": 2}], [{"z": 1}]),
        ({"allOf": [OPTIONAL, {"required": ["y"]}]}, [{"y": 2}, {"x": 1, "y": 2}], [{"x": 1}]),
        (OPTIONAL | {"required": ["y", "x"]}, [{"x": 1, "y": 2}], [{"y": 2, "x": 1}]),
        ({"anyOf": [{"type": "null"}, OPTIONAL]}, [None, {"x": 1}], [1]),
    ],
)
def test_a_schema_allows_its_values_and_no_others(allows, schema, good, bad):
    tool = Tool("f", parameters={"properties": {"a": schema}})
    request = ChatRequest((), tools=(tool,), tool_choice=ToolChoice.REQUIRED)
    for value in (*good, *bad):
        text = json.dumps({"name": "f", "parameters": {"a": value}}, ensure_ascii=False)
        assert allows(text, request) == any(value is each for each in good), value


def test_a_schema_for_the_answer_leaves_the_model_free_to_call(allows):
    request = ChatRequest((), Sampling(json_schema='{"type": "boolean"}'), tools=(Tool("f"),))
    texts = ("true", '{"name": "f", "parameters": {}}', "Hello")
    assert [allows(text, request) for text in texts] == [True, True, False]


def test_a_schema_that_unfolds_without_end_is_refused():
    levels = {f"l{n}": {"allOf": [{"$ref": f"#/$defs/l{n + 1}"}] * 2} for n in range(60)}
    tool = Tool("f", parameters={"$ref": "#/$defs/l0", "$defs": {**levels, "l60": {}}})
    with pytest.raises(AntiphonError, match="too large"):
        grammar_of(ChatRequest((), tools=(tool,), tool_choice=tool), formats.QWEN)
