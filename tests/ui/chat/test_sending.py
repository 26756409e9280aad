from dataclasses import replace

import pytest
from PySide6.QtGui import QInputMethodEvent
from PySide6.QtWidgets import QApplication, QFileDialog

from antiphon.core.chat import Role, StopReason
from antiphon.core.errors import AntiphonError
from antiphon.core.model import LoadOptions
from antiphon.storage.store import ChatStore
from antiphon.ui.models.options_dialog import OptionsDialog
from tests.support.models import write_tiny_model
from tests.ui.chat.driving import (
    ENDLESS,
    ask,
    choose_from_menu,
    sample,
    saved,
    send,
    settle,
    start_endless,
    texts,
)


def test_a_reply_streams_in_and_is_saved_with_its_tokens(ready, model_q8):
    tab = ready.tab
    sample(tab.chat, max_tokens=12)
    ready.type("What is the capital of France?")
    ready.click(tab.composer.send_button)
    question, answer = settle(ready)

    assert "Paris" in answer.text
    ready.wait(lambda: "Paris" in tab.view.transcript.shown_text())
    assert tab.composer.editor.toPlainText() == ""
    assert len(answer.reply.tokens) >= 5
    assert answer.reply.tokenizer_id == ready.models.loaded[model_q8].tokenizer_id
    assert saved(ready, tab.chat).branch() == (question, answer)
    assert tab.title == saved(ready, tab.chat).chat.title == "What is the capital of France?"


def test_the_message_is_on_disk_before_the_engine_hears_of_it(ready, monkeypatch):
    on_disk, submit = [], ready.inference.submit

    def look_then_submit(owner, *request):
        with ChatStore(ready.folders) as store:
            on_disk.extend(texts(store.load(owner).branch()))
        return submit(owner, *request)

    monkeypatch.setattr(ready.inference, "submit", look_then_submit)
    ask(ready, "Hello")
    assert on_disk == ["Hello", ""]


def test_a_message_that_cannot_be_saved_stays_in_the_composer(ready, monkeypatch):
    def refuse(*_arguments):
        raise AntiphonError("The disk is full.")

    monkeypatch.setattr(ChatStore, "save_message", refuse)
    send(ready, "Hello")
    assert settle(ready) == ()
    assert ready.tab.composer.editor.toPlainText() == "Hello"
    assert ready.tab.view.notice.text() == "The disk is full."
    assert not ready.tab.chat.can_undo_delete


def test_shift_enter_breaks_the_line_and_enter_waits_for_the_input_method(ready):
    editor = ready.tab.composer.editor
    ready.type("one")
    ready.press("Shift+Return")
    QApplication.sendEvent(editor, QInputMethodEvent("nihao", []))
    ready.press("Return")
    assert not ready.tab.busy

    commit = QInputMethodEvent()
    commit.setCommitString("你好")
    QApplication.sendEvent(editor, commit)
    ready.press("Return")
    assert settle(ready)[0].text == "one\n你好"


def test_stop_keeps_the_text_and_continue_lengthens_it(ready, gate):
    chat = start_endless(ready, gate)
    ready.wait(lambda: "la" in saved(ready, chat).branch()[-1].text)
    ready.type("next")
    ready.press("Return")
    ready.click(ready.tab.composer.stop_button)
    _, stopped = settle(ready)
    assert stopped.reply.stop_reason is StopReason.CANCELLED
    assert chat.draft.text == "next"

    gate.release()
    sample(chat, max_tokens=3)
    ready.press("Ctrl+Shift+R")
    _, longer = settle(ready)
    assert longer.id == stopped.id
    assert longer.text.startswith(stopped.text) and longer.text != stopped.text
    assert longer.reply.tokens[: len(stopped.reply.tokens)] == stopped.reply.tokens
    assert saved(ready, chat).branch()[-1] == longer


def test_a_timed_out_reply_can_be_continued(ready, gate):
    gate.hold()
    ready.preferences.update(run_timeout_s=0.3)
    sample(ready.tab.chat, **ENDLESS)
    timed_out = ask(ready, "Sing")
    assert timed_out.reply.stop_reason is StopReason.TIMED_OUT

    gate.release()
    ready.preferences.update(run_timeout_s=None)
    sample(ready.tab.chat)
    ready.press("Ctrl+Shift+R")
    assert len(settle(ready)[-1].text) > len(timed_out.text)


@pytest.mark.parametrize("ending", ["close", "unload", "quit"])
def test_the_text_so_far_outlives(ready, gate, model_q8, ending):
    chat = start_endless(ready, gate)
    seen = chat.branch[-1].text
    if ending == "close":
        ready.press("Ctrl+W")
    elif ending == "unload":
        ready.run(ready.models.unload(model_q8))
        settle(ready)
    else:
        ready.restart()
    reply = saved(ready, chat).branch()[-1]
    assert reply.text.startswith(seen)
    assert reply.reply.stop_reason is StopReason.CANCELLED


def test_sending_loads_the_model_and_stop_calls_the_load_off(ready, loads, model_q8):
    loads.clear()
    tab = ready.tab
    ready.run(ready.models.unload(model_q8))
    send(ready, "Hello")
    ready.wait(lambda: ready.models.loading)
    assert tab.view.status.label.text().startswith("Loading SmolLM2")
    ready.press("Esc")
    ready.wait(lambda: not ready.models.loading)
    assert (settle(ready), tab.chat.draft.text, ready.models.loaded) == ((), "Hello", {})

    ready.press("Return")
    ready.type("typed meanwhile")
    loads.set()
    question, answer = settle(ready)
    assert (question.text, answer.role) == ("Hello", Role.ASSISTANT)
    assert tab.composer.editor.toPlainText() == "typed meanwhile"
    assert ready.models.loaded[model_q8].shape.cells == 1024


def test_stop_straight_after_send_leaves_the_tab_free(ready):
    send(ready, "Hello")
    ready.press("Esc")
    assert (settle(ready), ready.tab.chat.draft.text) == ((), "Hello")


def test_with_no_model_the_notice_leads_to_choosing_one(app):
    app.press("Ctrl+N")
    app.type("Hello")
    app.press("Return")
    assert "no model" in app.tab.view.notice.text()
    assert app.tab.composer.editor.toPlainText() == "Hello"
    app.click(app.tab.view.notice.button)
    app.dialog(QFileDialog).reject()


def test_a_chat_whose_model_is_gone_leads_to_its_own_choice(ready, tmp_path):
    tab = ready.tab
    tab.chat.set_settings(replace(tab.chat.settings, model_path=tmp_path / "gone.gguf"))
    send(ready, "Hello")
    assert settle(ready) == ()
    assert "gone.gguf" in tab.view.notice.text()
    ready.click(tab.view.notice.button)
    assert tab.frame.panel.model_box.hasFocus()


def test_too_long_a_message_stays_and_one_click_makes_room(app, loads, model_q8):
    app.load(model_q8, LoadOptions(pool_cells=256))
    tab, text = app.tab, "word " * 300
    sample(tab.chat, max_tokens=1)
    tab.composer.editor.setPlainText(text)
    app.press("Return")
    assert (settle(app), tab.chat.draft.text) == ((), text)

    loads.clear()
    app.click(tab.view.notice.button)
    app.wait(lambda: app.models.loading and not app.models.loaded)
    app.click(tab.composer.send_button)
    loads.set()
    assert settle(app)[0].text == text


def test_send_to_all_reaches_the_visible_tabs_only(ready):
    hidden = ready.tab
    ready.press("Ctrl+N")
    left = ready.tab
    ready.press("Ctrl+N")
    ready.press("Ctrl+\\")
    right = ready.tab
    ready.workspace.show_tab(left)
    for tab in (left, right):
        sample(tab.chat)
    right.chat.draft.set_text("mine")

    ready.type("Name a colour.")
    choose_from_menu(ready, "Send to all visible tabs")
    assert texts(settle(ready, left))[0] == texts(settle(ready, right))[0] == "Name a colour."
    assert (left.chat.draft.text, right.chat.draft.text, hidden.chat.branch) == ("", "mine", ())
    assert max(tab.chat.branch[-1].reply.stats.reused_tokens for tab in (left, right)) > 20
    assert len({tab.color_index for tab in (hidden, left, right)}) == 3


def test_send_to_all_names_a_busy_tab_and_sends_nothing(ready, gate):
    start_endless(ready, gate)
    ready.press("Ctrl+\\")
    ready.type("Hello")
    ready.press("Ctrl+Shift+Return")
    assert "“Sing” is still busy" in ready.tab.composer.notice.text()
    assert (ready.tab.busy, ready.tab.chat.draft.text) == (False, "Hello")


def test_a_broken_template_leads_to_the_choice_of_another(app, tmp_path):
    broken = {"tokenizer.chat_template": "{{ raise_exception('no') }}"}
    app.load(write_tiny_model(tmp_path / "broken.gguf", metadata=broken))
    send(app, "Hello")
    assert (settle(app), app.tab.chat.draft.text) == ((), "Hello")
    app.click(app.tab.view.notice.button)
    dialog = app.dialog(OptionsDialog)
    assert dialog.template.hasFocus()
    dialog.reject()
