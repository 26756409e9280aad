"""The official client, against the real model."""

import json
import math

import openai
import pytest

QUESTION = [{"role": "user", "content": "What is the capital of France?"}]
WEATHER = {
    "type": "function",
    "function": {
        "name": "get_weather",
        "description": "Gives the weather in a city.",
        "parameters": {
            "type": "object",
            "properties": {"city": {"enum": ["Paris", "Oslo"]}},
            "required": ["city"],
            "additionalProperties": False,
        },
        "strict": True,
    },
}


@pytest.fixture
def client(real_api):
    address = f"http://127.0.0.1:{real_api.port}/v1"
    with openai.OpenAI(base_url=address, api_key=real_api.key, max_retries=0) as client:
        yield client


@pytest.fixture
def usual(model_f16):
    return {"model": model_f16.stem, "messages": QUESTION, "temperature": 0, "max_tokens": 7}


@pytest.fixture
def chat(client, usual):
    return lambda **options: client.chat.completions.create(**usual | options)


def test_models_are_listed_and_an_unknown_one_is_not_found(client, chat, model_f16):
    assert client.models.list().data[0].id == model_f16.stem
    assert client.models.retrieve(model_f16.stem).id == model_f16.stem
    with pytest.raises(openai.NotFoundError) as raised:
        chat(model="gpt-4o")
    assert (raised.value.code, raised.value.param) == ("model_not_found", "model")


def test_a_stream_says_what_the_whole_reply_does_and_reuses_its_prompt(chat):
    whole = chat()
    assert "Paris" in whole.choices[0].message.content
    parts = [{"role": "user", "content": [{"type": "text", "text": QUESTION[0]["content"]}]}]
    *chunks, last = chat(messages=parts, stream=True, stream_options={"include_usage": True})
    deltas = [chunk.choices[0].delta for chunk in chunks]
    assert deltas[0].role == "assistant"
    assert "".join(delta.content or "" for delta in deltas) == whole.choices[0].message.content
    assert chunks[-1].choices[0].finish_reason == whole.choices[0].finish_reason
    assert last.choices == []
    assert last.usage.total_tokens == whole.usage.total_tokens
    assert last.usage.prompt_tokens_details.cached_tokens == whole.usage.prompt_tokens - 1


def test_limits_and_stop_strings_end_a_reply(chat):
    short = chat(max_tokens=openai.omit, max_completion_tokens=3)
    assert (short.usage.completion_tokens, short.choices[0].finish_reason) == (3, "length")
    [stopped] = chat(stop="France").choices
    assert (stopped.message.content, stopped.finish_reason) == ("The capital of ", "stop")


def test_choices_differ_repeat_with_their_seed_and_share_one_prefill(chat, real_api):
    story = [{"role": "user", "content": "Write down some random words. " * 10}]
    before = real_api.metric("antiphon_prefilled_tokens_total")
    # With few candidates, no draw is so close to a tie that rounding could tip it.
    sampling = {"seed": 2**40, "temperature": 2, "top_p": 1, "extra_body": {"top_k": 3, "min_p": 0}}
    first = chat(messages=story, n=3, max_tokens=4, **sampling)
    prefilled = real_api.metric("antiphon_prefilled_tokens_total") - before
    assert prefilled <= first.usage.prompt_tokens + 2
    again = chat(messages=story, n=3, max_tokens=4, **sampling)
    texts = [[choice.message.content for choice in reply.choices] for reply in (first, again)]
    assert [choice.index for choice in first.choices] == [0, 1, 2]
    assert len(set(texts[0])) > 1
    assert texts[0] == texts[1]


def test_logprobs_spell_the_reply(chat):
    [choice] = chat(logprobs=True, top_logprobs=3, max_tokens=4).choices
    tokens = choice.logprobs.content
    assert b"".join(bytes(token.bytes) for token in tokens).decode() == choice.message.content
    for token in tokens:
        assert len(token.top_logprobs) == 3
        assert token.top_logprobs[0].token == token.token
        assert 0 < sum(math.exp(other.logprob) for other in token.top_logprobs) <= 1.0001


def test_a_reply_follows_its_schema(chat):
    schema = {"name": "city", "schema": WEATHER["function"]["parameters"]}
    reply = chat(response_format={"type": "json_schema", "json_schema": schema}, max_tokens=40)
    assert json.loads(reply.choices[0].message.content) == {"city": "Paris"}


@pytest.mark.filterwarnings("ignore::DeprecationWarning")  # OpenAI is retiring the path.
def test_text_completions(client, model_f16):
    options = {"model": model_f16.stem, "temperature": 0, "max_tokens": 2}
    prompts = ["The capital of France is", "one, two, three,"]
    reply = client.completions.create(prompt=prompts, logprobs=2, **options)
    assert [choice.text.split()[0].strip(".,") for choice in reply.choices] == ["Paris", "four"]
    logprobs = reply.choices[0].logprobs
    assert "".join(logprobs.tokens) == reply.choices[0].text
    assert logprobs.text_offset == [0, len(" Paris")]
    stream = client.completions.create(prompt=prompts[0], stream=True, **options)
    assert "".join(chunk.choices[0].text for chunk in stream) == reply.choices[0].text


@pytest.mark.parametrize("streamed", [False, True])
def test_a_two_step_tool_loop(client, usual, chat, streamed):
    messages = [{"role": "user", "content": "What is the weather in Paris?"}]
    options = {"messages": messages, "tools": [WEATHER], "parallel_tool_calls": False}
    calling = usual | options | {"tool_choice": "required", "max_tokens": 60}
    if streamed:
        calling["tool_choice"] = {"type": "function", "function": {"name": "get_weather"}}
        with client.chat.completions.stream(**calling, stream_options={"include_usage": True}) as s:
            first = s.get_final_completion()
    else:
        first = chat(**calling)
    [choice] = first.choices
    [call] = choice.message.tool_calls
    assert (choice.finish_reason, call.function.name) == ("tool_calls", "get_weather")
    assert json.loads(call.function.arguments) == {"city": "Paris"}

    messages += [choice.message, {"role": "tool", "tool_call_id": call.id, "content": "Sunny."}]
    second = chat(**options)
    assert second.choices[0].message.content
    assert second.usage.prompt_tokens_details.cached_tokens >= first.usage.total_tokens - 1
