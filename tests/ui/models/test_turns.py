"""Several models in one window: which stay loaded, and who waits."""

import os
import shutil
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest

from antiphon.core.chat import ChatSettings, StopReason
from antiphon.core.model import LoadOptions
from antiphon.engine.sizing import Machine
from antiphon.services import model_use
from antiphon.ui.settings_dialog import SettingsDialog
from tests.support.api import CHAT, HELLO, Client
from tests.ui.chat.driving import ask, overtype, sample, send, settle, start_endless, texts

GB = 2**30
SMALL = LoadOptions(pool_cells=65_536, sequences=4, past_trained_length=True)


@pytest.fixture
def models(app, tiny_model, tmp_path, monkeypatch):
    """Three copies of one file, so that one trial serves all. The first is loaded."""
    monkeypatch.setattr("antiphon.engine.templates.ChatTemplate.can_switch_thinking", False)
    paths = [shutil.copy2(tiny_model("spm"), tmp_path / f"{name}.gguf") for name in "abc"]
    for path in paths:
        app.preferences.remember_options(path, SMALL)
    sample(app.load(paths[0]).tab.chat)
    return paths


@pytest.fixture
def room_for(app, models, monkeypatch):
    each = app.models.loaded[models[0]].allocation.ram.total

    def limit(count, total_bytes=0):
        def now():
            return Machine(total_bytes, int((count + 0.5 - len(app.models.loaded)) * each), 0)

        monkeypatch.setattr(Machine, "now", now)

    return limit


def new_tab(app, model):
    app.press("Ctrl+N")
    chat = app.tab.chat
    chat.set_settings(replace(chat.settings, model_path=model))
    sample(chat)
    return app.tab


def test_a_chat_keeps_the_model_that_it_used(app, models):
    ask(app, "Hello")
    app.load(models[1])
    assert "a" in app.tab.composer.caption.text().split(" · ")
    app.restart()
    app.wait(lambda: list(app.models.loaded) == [models[1]])
    app.tab.setFocus()
    ask(app, "Again")
    assert app.tab.chat.settings.model_path == models[0]
    assert set(app.models.loaded) == {models[0], models[1]}


def test_the_least_recently_used_model_makes_way(app, models, room_for):
    room_for(2)
    for model in (models[1], models[0], models[2]):
        new_tab(app, model)
        ask(app, "Hello")
    assert set(app.models.loaded) == {models[0], models[2]}


def test_a_model_that_is_switched_away_from_leaves_its_memory_to_the_next(app, models):
    seen = set()
    app.models.changed.connect(lambda: seen.add(len(app.models.loaded)))
    app.load(models[1])
    assert seen == {0, 1}


def test_in_tight_memory_an_idle_model_goes_and_a_running_one_is_joined(
    app, gate, models, room_for
):
    room_for(3, total_bytes=16 * GB)
    running = start_endless(app, gate)
    for model in models[1:]:
        new_tab(app, model)
        ask(app, "Hello")
    assert running.busy and set(app.models.loaded) == {models[0], models[2]}


def test_models_that_do_not_fit_together_take_turns_in_order(app, gate, models, room_for):
    room_for(1)
    first, running = app.tab, start_endless(app, gate)
    second = new_tab(app, models[1])
    send(app, "Hello")
    app.wait(lambda: "Waiting for a to finish" in second.view.status.label.text())
    third = new_tab(app, models[0])
    send(app, "Hello")
    app.wait(lambda: "Waiting its turn" in third.view.status.label.text())
    assert running.busy and list(app.models.loaded) == [models[0]]
    app.workspace.show_tab(first).setFocus()
    gate.hold(2)
    app.press("Esc")
    app.wait(lambda: app.telemetry.last_seen.get(second.key))
    assert third.busy and list(app.models.loaded) == [models[1]]
    gate.release()
    assert settle(app, second)[-1].reply.stop_reason is StopReason.TOKEN_LIMIT
    assert settle(app, third)[-1].reply.stop_reason is StopReason.TOKEN_LIMIT
    assert list(app.models.loaded) == [models[0]]


def test_stopping_a_wait_keeps_the_draft_and_the_running_model(app, gate, models, room_for):
    room_for(1)
    running, waiting = start_endless(app, gate), new_tab(app, models[1])
    send(app, "Hello")
    app.wait(lambda: "Waiting for" in waiting.view.status.label.text())
    app.press("Esc")
    assert settle(app) == () and waiting.chat.draft.text == "Hello"
    new_tab(app, models[0])
    assert ask(app, "Hello").reply.tokens and running.busy


def test_compared_models_that_do_not_fit_together_both_answer(app, models, room_for):
    room_for(1)
    tab = app.workspace.show_tab(app.workspace.factory.new_comparison())
    for chat, model in zip(tab.members, models, strict=False):
        chat.set_settings(replace(chat.settings, model_path=model))
        sample(chat)
    ask(app, "Hello")
    assert [texts(chat.branch)[0] for chat in tab.members] == ["Hello"] * 2
    assert [len(chat.branch[1].reply.tokens) for chat in tab.members] == [6, 6]
    assert list(app.models.loaded) == [models[1]]


def test_an_api_request_waits_for_its_turn_too(app, gate, models, room_for, folders):
    room_for(1)
    other = shutil.copy2(models[1], folders.models / "other.gguf")
    app.preferences.remember_options(other, SMALL)
    app.api.update(enabled=True, port=0)
    client, running = Client(app.wait(lambda: app.api.port), app.api.key), start_endless(app, gate)
    with ThreadPoolExecutor() as threads:
        body = {"model": "other", "messages": HELLO, "max_tokens": 2}
        answer = threads.submit(client.json, CHAT, body)
        app.wait(lambda: app.models.residency.in_the_way or answer.done())
        assert running.busy and not answer.done()
        app.press("Esc")
        app.wait(answer.done)
    assert answer.result()["model"] == "other" and list(app.models.loaded) == [other]


def test_a_larger_pool_and_an_unload_wait_for_the_running_reply(app, gate, models):
    chat = start_endless(app, gate)
    for caption in ("Unload a", "Use a larger pool"):
        app.activate(app.window)
        app.press("Alt+M")
        app.pick(caption)
    app.wait(lambda: "once the replies" in app.window.model_status.state.text())
    assert chat.busy and app.models.loaded[models[0]].shape.cells == SMALL.pool_cells
    app.activate(app.window)
    app.tab.setFocus()
    app.press("Esc")
    app.wait(lambda: app.preferences.options_for(models[0]).pool_cells == 2 * SMALL.pool_cells)
    sample(chat)
    assert ask(app, "More").reply.stop_reason is StopReason.TOKEN_LIMIT and len(chat.branch) == 4


def test_an_idle_model_unloads_after_the_set_time_and_comes_back(app, gate, models, qtbot):
    app.command("Settings")
    overtype(app, app.dialog(SettingsDialog).unload_idle, "5")
    app.press("Return")
    assert app.preferences.settings.unload_idle_minutes == 5
    app.activate(app.window)
    app.tab.setFocus()
    chat = start_endless(app, gate)
    app.preferences.update(unload_idle_minutes=0.001)
    qtbot.wait(200)
    assert chat.busy
    app.press("Esc")
    app.wait(lambda: not app.models.loaded)
    sample(chat)
    assert ask(app, "More").reply.stop_reason is StopReason.TOKEN_LIMIT


def test_an_idle_model_goes_when_other_programs_fill_the_memory(app, models, monkeypatch):
    monkeypatch.setattr(model_use, "REVIEW_S", 0.05)
    new_tab(app, models[1])
    ask(app, "Hello")
    assert len(app.models.loaded) == 2
    monkeypatch.setattr(model_use, "ram_now", lambda: (100 * GB, GB))
    app.wait(lambda: list(app.models.loaded) == [models[1]])


def test_a_chat_whose_model_has_gone_opens_and_offers_another(app, models, tmp_path):
    settings = ChatSettings(model_path=tmp_path / "gone.gguf")
    record = app.save_chat("Old", "Hello", "Hi", settings=settings)
    app.click_row(app.window.sidebar.tree, "Old")
    app.wait(lambda: app.tab.chat.id == record.chat.id and app.tab.view.notice.isVisible())
    assert "gone.gguf" in app.tab.view.notice.text()
    app.click(app.tab.view.notice.button)
    app.press("Home")
    sample(app.tab.chat)
    app.tab.composer.editor.setFocus()
    assert ask(app, "Go on").reply.tokens
    assert app.tab.chat.settings.model_path == models[0]


@pytest.mark.skipif(os.name == "nt", reason="Windows protects a mapped file")
class TestAFileThatChangesWhileLoaded:
    def test_removed(self, app, models):
        models[0].unlink()
        send(app, "Hello")
        assert settle(app) == () and "a.gguf was moved or removed" in app.tab.view.notice.text()
        assert app.tab.chat.draft.text == "Hello"
        app.wait(lambda: not app.models.loaded)

    def test_replaced(self, app, models):
        models[1].replace(models[0])
        send(app, "Hello")
        assert settle(app) == () and "a.gguf was changed" in app.tab.view.notice.text()
        app.press("Return")
        assert settle(app)[-1].reply.tokens

    def test_written_to_during_a_reply(self, app, gate, models):
        start_endless(app, gate)
        with models[0].open("ab") as file:
            file.write(b"more")
        gate.hold(16)
        last = settle(app)[-1]
        assert "la la" in last.text and "a.gguf was changed" in str(last.reply.problem)
