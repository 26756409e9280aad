import json
from contextlib import ExitStack

import psutil
import pytest

from tests.support.api import CHAT, ENDLESS, HELLO, serving


def nested(depth):
    return b'{"metadata":' + b"[" * depth + b"]" * depth + b"}"


def picture(url):
    return [{"role": "user", "content": [{"type": "image_url", "image_url": {"url": url}}]}]


def test_only_this_computer_can_connect(tiny_api):
    connections = psutil.Process(tiny_api.process.pid).net_connections()
    listening = [each.laddr for each in connections if each.status == psutil.CONN_LISTEN]
    assert listening == [("127.0.0.1", tiny_api.port)]


@pytest.mark.parametrize("shown", [None, "Bearer wrong", "Bearer ", "Basic test-key", "Bearer é"])
def test_all_but_health_needs_the_key(tiny_api, shown):
    headers = {"Authorization": shown}
    assert tiny_api.send("/health", headers=headers) == (200, '{"status":"ok"}')
    for path, body in (("/metrics", None), ("/v1/models", None), ("/other", None), (CHAT, {})):
        status, error = tiny_api.refusal(path, body, headers)
        assert (status, error["type"]) == (401, "authentication_error")


@pytest.mark.parametrize(
    ("header", "value", "status"),
    [
        ("Host", "example.com", 403),
        ("Host", "localhost.example.com:80", 403),
        ("Host", "LOCALHOST:9000", 200),
        ("Origin", "https://example.com", 403),
        ("Origin", "http://127.0.0.1:1", 403),
        ("Origin", "null", 403),
    ],
)
def test_web_pages_are_refused(tiny_api, header, value, status):
    assert tiny_api.send("/v1/models", headers={header: value})[0] == status
    assert tiny_api.send("/health", headers={header: value})[0] == status


def test_a_path_is_no_model_name(tiny_api, tiny_model):
    for name in (str(tiny_model("spm")), "../models/second.gguf", "./second"):
        assert tiny_api.refusal(CHAT, {"model": name, "messages": HELLO})[0] == 404


@pytest.mark.parametrize(
    ("name", "value", "words"),
    [
        ("logit_bias", {"5": 100}, "not supported"),
        ("mirostat", 2, "not supported"),
        ("reasoning_effort", "high", "'none'"),
        ("temperature", 9, "between 0.0 and 5.0"),
        ("temperature", "hot", "valid number"),
        ("max_tokens", 0, "between 1"),
        ("repeat_last_n", -2, "between 0"),
        ("n", 129, "128"),
        ("top_logprobs", 2, "needs logprobs"),
        ("stop", ["a"] * 65, "64"),
        ("response_format", {"type": "json_schema"}, "json_schema"),
        ("messages", [], "at least 1"),
        ("messages", [{"role": "robot", "content": "a"}], "0: role"),
        ("messages", [{"role": "user", "content": [{"type": "input_audio"}]}], "input_audio"),
        ("messages", picture("http://127.0.0.1:1/a.png"), "data URL"),
        ("messages", picture("file:///a.png"), "data URL"),
        ("tools", [{"type": "web_search"}], "'function'"),
    ],
)
def test_a_parameter_that_cannot_be_honoured_is_named(tiny_api, name, value, words):
    status, error = tiny_api.refusal(CHAT, {"messages": HELLO, "stream": True, name: value})
    assert (status, error["type"], error["param"]) == (400, "invalid_request_error", name)
    assert words in error["message"]


def test_parameters_that_change_nothing_pass(tiny_api):
    idle = {"user": "me", "logit_bias": {}, "stop": None, "audio": None, "store": False}
    idle |= {"stream_options": {"include_usage": None}, "echo": None}
    body = json.dumps({"messages": HELLO, "max_tokens": 1, **idle}).encode("utf-8-sig")
    assert tiny_api.json(CHAT, body)["object"] == "chat.completion"


@pytest.mark.parametrize(
    ("body", "words"),
    [
        (b"", "not JSON"),
        (b"\xff{", "not JSON"),
        (b'{"temperature": NaN}', "not JSON"),
        (b"[]", "JSON object"),
        (nested(63), "messages"),
        (nested(64), "64 levels"),
        (nested(100_000), "64 levels"),
        ({"messages": HELLO, "grammar": "root ::= ("}, "GBNF"),
        ({"messages": HELLO, "tools": [{"type": "function", "function": {"name": "a"}}]}, "tool"),
    ],
    ids=range(9),
)
def test_a_body_that_cannot_be_used(tiny_api, body, words):
    status, error = tiny_api.refusal(CHAT, body)
    assert status == 400
    assert words in error["message"]


def test_a_large_body_is_refused_with_or_without_a_declared_length(tiny_api):
    declared = tiny_api.refusal(CHAT, b"{", {"Content-Length": str((16 << 20) + 1)})
    chunked = tiny_api.refusal(CHAT, iter([b" " * (1 << 20)] * 17))
    assert declared == chunked
    assert (declared[0], declared[1]["message"]) == (413, "The body is over the limit of 16 MB.")


def test_a_body_of_very_many_values_is_refused(tiny_api):
    status, error = tiny_api.refusal(CHAT, {"messages": [1] * 250_000})
    assert (status, error["message"]) == (413, "The JSON is over the limit of 250,000 values.")


@pytest.mark.parametrize("words", [2_000, 3_000_000])
def test_a_prompt_over_the_context_is_refused_and_never_cut(tiny_api, words):
    text = "word " * words
    messages = [{"role": "user", "content": text}, {"role": "assistant", "content": "a"}, *HELLO]
    for path, body in ((CHAT, {"messages": messages}), ("/generate", {"prompt": text})):
        status, error = tiny_api.refusal(path, body)
        assert (status, error["code"]) == (400, "context_length_exceeded")


def test_the_queue_has_a_limit_and_empties_when_clients_leave(tmp_path, tiny_model):
    body = {"prompt": "a", "n": 128, "grammar": ENDLESS}
    with serving(tmp_path, tiny_model("spm"), "--sequences", 2, held=True) as api:
        with ExitStack() as connections:
            for _ in range(2):
                connections.enter_context(api.opened("/v1/completions", body))
            api.wait_for_metric("antiphon_api_replies_open", 256)
            status, error = api.refusal("/generate", {"prompt": "a"})
            assert status == 429
            assert "256" in error["message"]
        api.wait_for_metric("antiphon_api_replies_open", 0)
        assert api.json("/generate", {"prompt": "a", "max_tokens": 1})


def test_unknown_paths_and_methods_get_the_same_shape(tiny_api):
    assert tiny_api.refusal("/v1/embeddings", {})[1]["code"] == "unknown_url"
    assert tiny_api.refusal(CHAT)[1]["message"] == "This path takes only POST."
