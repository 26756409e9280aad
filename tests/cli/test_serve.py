import shutil
import signal
import socket
import subprocess
import sys

import pytest

from tests.support.api import CHAT, ENDLESS, HELLO, command, environment, events, serving

LONG_REPLY = {"messages": HELLO, "grammar": ENDLESS, "stream": True, "n": 3}
DOCUMENT = {"prompt": "A prompt that is worth keeping. " * 20, "max_tokens": 1}
posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs signals and file modes")


@pytest.fixture
def home(folders):
    return folders.data.parent


@posix_only
def test_signals_end_streams_and_the_disk_cache_is_for_those_who_ask(home, folders, tiny_model):
    with serving(home, tiny_model("spm"), held=True) as api:
        api.json("/generate", DOCUMENT)
        with api.opened(CHAT, LONG_REPLY) as connection:
            response = connection.getresponse()
            api.process.send_signal(signal.SIGINT)
            assert events(response.read().decode())[-1]["error"]["code"] == "cancelled"
        assert api.process.wait() == 0
    assert not [path for path in folders.kv_cache.rglob("*") if path.is_file()]

    with serving(home, tiny_model("spm"), "--disk-cache") as api:
        assert api.json("/generate", DOCUMENT)["cached_tokens"] == 0
    assert api.process.returncode == 0
    with serving(home, tiny_model("spm"), "--disk-cache") as api:
        reply = api.json("/generate", DOCUMENT)
    assert reply["cached_tokens"] == reply["prompt_tokens"] - 1


@posix_only
def test_a_generated_key_is_private_and_a_request_has_a_time_limit(home, folders, tiny_model):
    with serving(home, tiny_model("spm"), "--timeout", 0.5, key="", held=True) as api:
        saved = folders.data / "api-key"
        assert api.process.stdout.readline() == f"The key is in {saved}\n"
        assert saved.stat().st_mode & 0o777 == 0o600
        assert api.refusal("/v1/models")[0] == 401
        api.key = saved.read_text().strip()
        status, error = api.refusal(CHAT, LONG_REPLY | {"stream": False})
        assert (status, error["code"]) == (504, "timeout")
        assert api.refusal(CHAT, b"{", {"Content-Length": "2"})[0] == 504
        api.wait_for_metric("antiphon_api_replies_open", 0)
    assert api.key not in (folders.logs / "antiphon.log").read_text()


def test_the_time_limit_spares_requests_that_only_look(home, tiny_model):
    with serving(home, tiny_model("spm"), "--timeout", 1e-9) as api:
        assert api.refusal("/generate", DOCUMENT)[0] == 504
        assert api.metric("antiphon_kv_cells")


def test_a_model_and_a_built_in_template_can_be_given_by_name(home, folders, tiny_model):
    shutil.copy(tiny_model("spm"), folders.models / "Mine.gguf")
    with serving(home, "Mine", "--chat-template", "Plain text") as api:
        assert api.json("/v1/models")["data"][0]["id"] == "Mine"
        assert api.json("/apply-template", {"messages": HELLO})["prompt"].startswith("User: Hello")


def test_what_stops_the_start_is_said_in_one_line(home, tiny_model):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        for words, arguments in {
            f"Port {port} is in use": ("--model", tiny_model("spm"), "--port", port),
            "missing.gguf": ("--model", home / "missing.gguf", "--port", 0),
            "is not UTF-8 text": ("--model", "a", "--chat-template", tiny_model("spm")),
        }.items():
            line = command("serve", *arguments)
            done = subprocess.run(line, env=environment(home), capture_output=True, text=True)
            [message] = done.stderr.splitlines()
            assert (done.returncode, words in message) == (1, True)
