"""A client of the API, and `antiphon serve` in a process of its own."""

import json
import os
import re
import subprocess
import sys
import time
from contextlib import contextmanager
from http.client import HTTPConnection
from pathlib import Path

from prometheus_client.parser import text_string_to_metric_families

from antiphon.core.folders import Folders

KEY = "test-key"
CHAT = "/v1/chat/completions"
HELLO = [{"role": "user", "content": "Hello"}]
# The model cannot end its reply, so the token limit does.
ENDLESS = "root ::= [a-z ] root"
_HELD = """
from pytest import MonkeyPatch
from antiphon.cli.main import main
from tests.support.gate import installed_gate
installed_gate(MonkeyPatch()).hold()
raise SystemExit(main())
"""


class Client:
    def __init__(self, port, key=KEY):
        self.port, self.key = port, key

    @contextmanager
    def opened(self, path, body=None, headers=None):
        """Sends a request and gives the connection. A header set to None is left out."""
        connection = HTTPConnection("127.0.0.1", self.port, timeout=120)
        headers = {"Authorization": f"Bearer {self.key}"} | (headers or {})
        try:
            connection.request(
                "GET" if body is None else "POST",
                path,
                json.dumps(body).encode() if isinstance(body, dict) else body,
                {name: value for name, value in headers.items() if value is not None},
            )
            yield connection
        finally:
            connection.close()

    def send(self, path, body=None, headers=None):
        with self.opened(path, body, headers) as connection:
            response = connection.getresponse()
            return response.status, response.read().decode()

    def json(self, path, body=None):
        status, text = self.send(path, body)
        assert status == 200, text
        return json.loads(text)

    def refusal(self, path, body=None, headers=None):
        status, text = self.send(path, body, headers)
        return status, json.loads(text)["error"]

    def metric(self, name):
        families = text_string_to_metric_families(self.send("/metrics")[1])
        values = [s.value for family in families for s in family.samples if s.name == name]
        assert values, name
        return sum(values)

    def wait_for_metric(self, name, value):
        deadline = time.monotonic() + 60
        while (now := self.metric(name)) != value:
            assert time.monotonic() < deadline, f"{name} stays at {now}"
            time.sleep(0.02)


def events(text):
    """The JSON events of a stream, and its closing word as it is."""
    lines = [line.removeprefix("data: ") for line in text.split("\n\n") if line.startswith("data")]
    return [line if line == "[DONE]" else json.loads(line) for line in lines]


def command(*arguments):
    return [sys.executable, "-m", "antiphon", *map(str, arguments)]


def environment(home, key=KEY):
    """With no display, and no stand-in for one."""
    hidden = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    usual = {name: value for name, value in os.environ.items() if name not in hidden}
    return usual | {"ANTIPHON_HOME": str(home), "ANTIPHON_API_KEY": key}


@contextmanager
def serving(home, model, *options, key=KEY, held=False):
    """Gives a Client, with the server's `process` on it. If `held`, no reply gets past 8 tokens."""
    line = command("serve", "--model", model, "--port", 0, *options)
    if held:
        line[1:3] = "-c", _HELD
    where = {"cwd": Path(__file__).parents[2], "env": environment(home, key)}
    with subprocess.Popen(line, stdout=subprocess.PIPE, text=True, **where) as process:
        try:
            client = Client(int(re.search(r":(\d+)/v1", process.stdout.readline())[1]), key)
            client.process = process
            yield client
        finally:
            process.terminate()
            process.wait(60)
    assert " ERROR antiphon" not in (Folders.under(home).logs / "antiphon.log").read_text("utf-8")
