import json
import socket
import subprocess
import sys
from functools import partial

import pytest
from PySide6.QtGui import QGuiApplication

from antiphon.core.model import LoadOptions
from antiphon.ui.api.dialog import ApiDialog
from antiphon.ui.settings_dialog import SettingsDialog
from tests.support.api import CHAT, HELLO, Client


def open_dialog(app):
    app.command("Local API")
    return app.dialog(ApiDialog)


def type_port(app, dialog, port):
    dialog.port.setFocus()
    dialog.port.selectAll()
    app.type(str(port))
    app.press("Return")


def switch(app, dialog):
    dialog.switch.setFocus()
    app.press("Space")


def copied(app, field):
    app.click(field.button)
    return QGuiApplication.clipboard().text()


def test_the_window_loads_no_http_library_while_the_api_is_off():
    code = "import sys, antiphon.cli.application; print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"aiohttp", "prometheus_client", "antiphon.api"} & set(modules)


def test_it_is_off_until_switched_on_and_keeps_its_key_and_port(app, aside, free_port):
    app.press("Ctrl+,")
    app.click(app.dialog(SettingsDialog).api_button)
    dialog = app.dialog(ApiDialog)
    type_port(app, dialog, free_port)
    with pytest.raises(ConnectionRefusedError):
        Client(free_port).send("/health")
    switch(app, dialog)
    app.wait(dialog.address.line.text)
    assert copied(app, dialog.address) == f"http://127.0.0.1:{free_port}/v1"
    client = Client(free_port, copied(app, dialog.key))
    assert client.key not in dialog.key.line.displayText()

    app.restart().wait(lambda: app.api.port)
    assert aside(client.json, "/v1/models")["object"] == "list"
    assert client.key not in (app.folders.data / "settings.json").read_text()
    dialog = open_dialog(app)
    app.click(dialog.renew_button)
    app.wait(lambda: dialog.key.line.text() != client.key)
    assert aside(client.refusal, "/v1/models")[0] == 401
    switch(app, dialog)
    app.wait(lambda: not dialog.address.line.text())
    with pytest.raises(ConnectionRefusedError):
        client.send("/health")


def test_the_copied_command_gets_an_answer_whatever_the_key(app, aside, tiny_model, monkeypatch):
    monkeypatch.setenv("ANTIPHON_API_KEY", "a key's $HOME")
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    dialog = open_dialog(app.load(tiny_model("spm"), LoadOptions(pool_cells=256)))
    assert not dialog.example_button.isEnabled()
    app.api.update(enabled=True, port=0)
    app.wait(dialog.example_button.isEnabled)
    app.click(dialog.example_button)
    run = partial(subprocess.check_output, QGuiApplication.clipboard().text(), shell=True)
    assert json.loads(aside(run))["object"] == "chat.completion"


def test_a_port_in_use_is_reported_in_place_and_at_the_start(app):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        dialog = open_dialog(app)
        type_port(app, dialog, port)
        switch(app, dialog)
        assert f"Port {port} is in use" in app.wait(dialog.notice.text)
        assert not app.window.notice.isVisible()
        assert f"Port {port} is in use" in app.restart().wait(app.window.notice.text)
    app.click(app.window.notice.button)
    dialog = app.dialog(ApiDialog)
    app.click(dialog.notice.button)
    assert str(port) in app.wait(dialog.address.line.text)
    assert not dialog.notice.isVisible()


def test_recent_requests_say_what_became_of_them(app, aside, tiny_model, folders):
    (folders.models / "tiny.gguf").write_bytes(tiny_model("spm").read_bytes())
    app.api.update(enabled=True, port=0)
    client = Client(app.wait(lambda: app.api.port), app.api.key)
    body = {"messages": HELLO, "max_tokens": 3}
    assert aside(client.refusal, CHAT, body)[1]["code"] == "model_required"
    aside(client.json, CHAT, body | {"model": "tiny"})
    recent = open_dialog(app).recent.list
    aside(client.send, "/v1/models", None, {"Origin": "https://<b>example.com"})
    app.wait(lambda: len(recent.rows) == 3)
    refused, answered, _ = recent.rows
    assert refused.title == "GET /v1/models"
    assert refused.detail.startswith("403 · The Origin header names https://<b>example.com")
    assert answered.detail.startswith("tiny · ")
    assert "3 out" in answered.detail
