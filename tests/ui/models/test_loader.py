import os
import shutil
import struct
from dataclasses import replace

import pytest
from PySide6.QtCore import QMimeData, QPoint, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QApplication, QFileDialog

from antiphon.core.model import POOL_CELLS_RANGE, LoadOptions
from antiphon.engine.sizing import Machine
from antiphon.services.templates import builtin_templates
from antiphon.ui.models.options_dialog import OptionsDialog
from tests.support.models import write_tiny_model
from tests.ui.chat.driving import overtype, sample


def drop(app, path, widget):
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(path)])
    at = widget.mapTo(app.window, QPoint(10, 10))
    state = (Qt.DropAction.CopyAction, data, Qt.MouseButton.LeftButton, Qt.KeyboardModifier(0))
    for event in (QDragEnterEvent(at, *state), QDropEvent(at, *state)):
        QApplication.sendEvent(app.window.windowHandle(), event)


def pick_from_model_menu(app, caption):
    app.activate(app.window)
    app.press("Alt+M")
    app.pick(caption)


def ask(app, text):
    app.activate(app.window)
    sample(app.tab.chat, grammar='root ::= "Yes"')
    app.tab.setFocus()
    app.tab.composer.editor.setPlainText(text)
    app.press("Return")


def wait_for_reply(app):
    app.wait(lambda: (branch := app.tab.chat.branch) and branch[-1].reply and branch[-1].text)


def test_a_chosen_model_loads_opens_a_chat_and_loads_again_at_the_next_start(app, loads, model_q8):
    loads.clear()
    app.click(app.window.welcome.file_button)
    app.choose_path(model_q8)
    status = app.window.model_status
    app.wait(status.progress.isVisible)
    loads.set()
    app.wait(lambda: status.state.text().startswith("Ready"))
    assert model_q8.stem in status.button.text()
    assert not status.progress.isVisible()
    app.wait(lambda: app.tab and app.tab.composer.editor.hasFocus())
    app.restart()
    assert not app.window.welcome.offers.isVisible()
    app.wait(lambda: model_q8 in app.models.loaded)


def test_a_model_dropped_on_the_composer_replaces_the_current_one(loaded_app, tiny_model):
    app, other = loaded_app, tiny_model("llama")
    drop(app, other, app.tab.composer.editor)
    app.wait(lambda: app.preferences.current_model == other)
    app.wait(lambda: list(app.models.loaded) == [other])
    assert app.tab.composer.editor.toPlainText() == ""


def test_a_model_that_a_chat_names_stays_loaded_and_can_be_unloaded(app, tiny_model):
    first, second = tiny_model("llama"), tiny_model("gemma3")
    chat = app.load(first).tab.chat
    chat.set_settings(replace(chat.settings, model_path=first))
    app.load(second)
    assert set(app.models.loaded) == {first, second}
    assert "1 more loaded" in app.window.model_status.state.text()
    app.wait(lambda: app.window.dashboard.pool_choice.count() == 2)
    pick_from_model_menu(app, f"Unload {second.stem}")
    app.wait(lambda: list(app.models.loaded) == [first])
    assert app.window.model_status.state.text().startswith("Not loaded")
    pick_from_model_menu(app, first.stem)
    app.wait(lambda: app.preferences.current_model == first)


def test_cancel_ends_a_load_without_an_error(app, loads, model_q8):
    loads.clear()
    drop(app, model_q8, app.window.sidebar)
    progress = app.window.model_status.progress
    app.wait(progress.isVisible)
    app.click(progress.cancel_button)
    app.wait(progress.isHidden)
    assert not app.models.loaded
    assert app.preferences.current_model is None
    assert app.window.loader.notice.isHidden()


def write_bad_model(kind, path, good):
    if kind == "unknown architecture":
        write_tiny_model(path, metadata={"general.architecture": "quagga"})
    elif kind == "embedding":
        write_tiny_model(path, metadata={"llama.pooling_type": 1})
    elif kind == "truncated":
        shutil.copy(good, path)
        os.truncate(path, path.stat().st_size - 1000)
    elif kind != "missing":
        contents = {
            "empty": b"",
            "other content": b"Dear diary, " * 100,
            "pointer": b"version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 5\n",
            "version": b"GGUF" + struct.pack("<IQQ", 9, 0, 0),
        }
        path.write_bytes(contents[kind])


@pytest.mark.parametrize(
    ("kind", "cause"),
    [
        ("missing", "no file"),
        ("empty", "is empty"),
        ("truncated", "truncated"),
        ("other content", "not a GGUF"),
        ("pointer", "Git LFS"),
        ("version", "version 9"),
        ("unknown architecture", "quagga"),
        ("embedding", "embedding"),
    ],
)
def test_a_bad_file_is_explained_and_costs_nothing(app, tiny_model, tmp_path, kind, cause):
    good, bad = tiny_model("llama"), tmp_path / "<b>bad & {worse}.gguf"
    if os.name == "nt":
        bad = bad.with_name("bad & {worse}.gguf")
    write_bad_model(kind, bad, good)
    app.load(good).type("a draft")
    drop(app, bad, app.window.dashboard)
    notice = app.window.loader.notice
    app.wait(notice.isVisible)
    assert cause in notice.text()
    assert list(app.models.loaded) == list(app.preferences.settings.recent_models) == [good]
    assert app.tab.composer.editor.toPlainText() == "a draft"
    app.click(notice.button)
    app.dialog(QFileDialog).reject()


def test_a_pool_that_cannot_be_allocated_leads_back_to_the_options(app, tiny_model, monkeypatch):
    model = tiny_model("llama")
    monkeypatch.setattr(Machine, "now", lambda: Machine(2**30, 2**29, 0))
    app.load(model)
    pick_from_model_menu(app, "Load options")
    overtype(app, app.dialog(OptionsDialog).pool_cells, str(POOL_CELLS_RANGE[1]))
    app.press("Return")
    notice = app.window.loader.notice
    app.wait(notice.isVisible)
    assert "memory" in notice.text()
    assert app.preferences.options_for(model) == LoadOptions()
    app.click(notice.button)
    overtype(app, app.dialog(OptionsDialog).pool_cells, "512")
    app.press("Return")
    app.wait(lambda: model in app.models.loaded)
    assert app.models.loaded[model].shape.cells == 512


def test_options_apply_and_are_remembered_for_their_model(app, tiny_model):
    model = tiny_model("llama")
    app.load(model)
    pick_from_model_menu(app, "Load options")
    dialog = app.dialog(OptionsDialog)
    app.wait(dialog.pool_cells.lineEdit().hasSelectedText)
    app.type("100")
    app.press("Return")
    assert "from 256 to 4,194,304" in dialog.notice.text()
    overtype(app, dialog.pool_cells, "768")
    overtype(app, dialog.sequences, "3")
    overtype(app, dialog.threads, "1")
    overtype(app, dialog.gpu_layers, "0")
    dialog.past_trained_length.setFocus()
    app.press("Space")
    app.press("Return")
    app.wait(lambda: app.preferences.options_for(model) == LoadOptions(768, 3, 1, 0, True))
    app.restart()
    info = app.wait(lambda: app.models.loaded.get(model))
    assert (info.shape.cells, info.shape.sequences, info.threads) == (768, 3, 1)
    assert app.preferences.options_for(tiny_model("gemma3")) == LoadOptions()


def test_a_larger_pool_is_one_click_and_keeps_the_chat(app, tiny_model):
    model = tiny_model("llama")
    app.load(model, LoadOptions(pool_cells=256))
    tab, text = app.tab, "word " * 300
    ask(app, text)
    app.wait(tab.view.notice.isVisible)
    app.click(tab.view.notice.button)
    app.wait(lambda: app.preferences.options_for(model).pool_cells == 2048)
    assert app.workspace.tabs() == [tab]
    assert tab.composer.editor.toPlainText() == text
    ask(app, text)
    wait_for_reply(app)


def test_a_missing_template_is_replaced_by_a_built_in_one(app, tmp_path):
    model = write_tiny_model(tmp_path / "base.gguf", metadata={"tokenizer.chat_template": None})
    ask(app.load(model), "Hello")
    app.wait(app.tab.view.notice.isVisible)
    app.click(app.tab.view.notice.button)
    assert app.dialog(OptionsDialog).template.hasFocus()
    app.press("Down")
    app.press("Return")
    first = next(iter(builtin_templates().values()))
    app.wait(lambda: app.preferences.options_for(model).chat_template == first)
    ask(app, "Hello")
    wait_for_reply(app)


def test_a_template_comes_from_a_file_and_a_bad_file_is_refused(app, tiny_model, tmp_path):
    source = "{% for m in messages %}{{ m.content }}\n{% endfor %}"
    (tmp_path / "good.jinja").write_text(source, "utf-8-sig")
    (tmp_path / "bad.jinja").write_bytes(b"\xff\xfe\x00")
    pick_from_model_menu(app.load(tiny_model("llama")), "Load options")
    for name, is_refused in (("bad.jinja", True), ("good.jinja", False)):
        dialog = app.dialog(OptionsDialog)
        dialog.template.setFocus()
        app.press("End")
        app.choose_path(tmp_path / name)
        assert dialog.notice.isVisible() == is_refused
    app.click(dialog.accept_button)
    app.wait(lambda: app.preferences.options_for(tiny_model("llama")).chat_template == source)
