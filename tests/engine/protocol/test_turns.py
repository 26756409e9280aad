"""What the next turn reuses."""

import json
from dataclasses import replace

import pytest

from antiphon.engine.protocol import formats
from antiphon.engine.protocol.messages import ChatRequest, Tool, ToolChoice
from tests.support.rig import GREEDY
from tests.support.tool_templates import (
    WEATHER,
    WITH_TOOLS,
    WRITTEN,
    answered,
    name_of,
    says,
    template_in,
)

QUESTION = ChatRequest((says("user", "What is the weather in Oslo?"),), tools=(WEATHER,))
NEXT = "<|im_start|>assistant<|end_header_id|>"


@pytest.mark.parametrize("form", formats.FORMATS, ids=name_of)
def test_each_step_of_an_agent_adds_only_the_result(client, form):
    model, request = client("llama", chat_template=template_in(form)), QUESTION
    for result in ("Rain", "Sun"):
        reply, so_far = model.pretend(request, WRITTEN[form])
        request, tokens = model.then(request, *answered(reply, result))
        assert tokens[: len(so_far)] == so_far
        call_id = "abcdefghi" if form.short_ids else reply.calls[0].id
        expected = f"<|im_end|><|im_start|>tool{call_id}<|end_header_id|>{result}<|im_end|>{NEXT}"
        assert model.vocabulary.text(tokens[len(so_far) :]) == expected
    reply, so_far = model.pretend(request, "Take a coat.")
    _, tokens = model.then(request, *answered(reply), says("user", "Thanks"))
    assert tokens[: len(so_far)] == so_far


def test_reasoning_lasts_until_the_user_speaks_again(client):
    model = client(chat_template=WITH_TOOLS)
    reply, _ = model.pretend(QUESTION, "<think>Ponder</think>" + WRITTEN[formats.QWEN])
    request, tokens = model.then(QUESTION, *answered(reply, "Rain"))
    assert "Ponder" in model.vocabulary.text(tokens)
    reply, _ = model.pretend(request, "Wet.")
    _, tokens = model.then(request, *answered(reply), says("user", "Thanks"))
    assert "Ponder" not in model.vocabulary.text(tokens)


def test_whatever_the_client_changes_is_what_the_model_reads(client):
    model = client("llama", chat_template=WITH_TOOLS)
    reply, _ = model.pretend(QUESTION, WRITTEN[formats.QWEN])
    other_call = replace(reply, calls=(replace(reply.calls[0], arguments='{"city": "Rome"}'),))
    for request, sent_back in [
        (QUESTION, other_call),
        (QUESTION, replace(reply, content="Wait.")),
        (replace(QUESTION, messages=(says("user", "Other"),)), reply),
        (replace(QUESTION, tools=(WEATHER, Tool("more"))), reply),
    ]:
        request, tokens = model.then(request, *answered(sent_back, "Rain"))
        assert model.vocabulary.text(tokens) == model.protocol.template_text(request)


@pytest.mark.parametrize("kind", ["gemma3", "mamba"])
def test_memory_that_cannot_rewind_still_reuses_a_long_system_prompt(client, kind):
    model = client(kind, chat_template=WITH_TOOLS + "<think>")
    system, why = says("system", "Some words. " * 150), says("user", "Why?")
    model.ask(ChatRequest((system, why)), 20)
    for later in ((why,), (why, says("assistant", "So."), why), (says("user", "How?"),)):
        _, stats = model.ask(ChatRequest((system, *later)), 20)
        assert stats.prompt_tokens - stats.reused_tokens < 25 < stats.reused_tokens


def test_the_real_model_calls_a_tool_and_then_prefills_only_what_is_new(client, model_q8):
    model = client(model_q8, chat_template=WITH_TOOLS)
    forced = replace(QUESTION, tool_choice=ToolChoice.REQUIRED)
    reply, stats = model.ask(forced, 80, sampling=replace(GREEDY, temperature=1.0, seed=3))
    (call,) = reply.calls
    arguments = json.loads(call.arguments)
    assert (call.name, list(arguments), reply.content) == ("weather", ["city", "days"], "")
    assert len(arguments["city"]) <= 12 and 1 <= arguments["days"] <= 7

    request = QUESTION
    for results, more in ((["Rain"], []), ([], [says("user", "Oh")])):
        known = stats.prompt_tokens + stats.generated_tokens
        request, _ = model.then(request, *answered(reply, *results), *more)
        reply, stats = model.ask(request, 6)
        # A reply's last token is decoded only if another is sampled after it.
        assert known - 1 <= stats.reused_tokens <= known
