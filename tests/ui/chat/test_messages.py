from PySide6.QtCore import QMimeData, Qt
from PySide6.QtTest import QTest

from antiphon.core.chat import StopReason
from antiphon.ui.chat.editor import LONGEST_PASTE
from tests.ui.chat.driving import (
    ask,
    on_message,
    open_saved,
    overtype,
    paste,
    sample,
    saved,
    settle,
    start_endless,
    texts,
)


def test_editing_a_question_resends_it_and_keeps_the_old_branch(ready):
    chat = ready.tab.chat
    ask(ready, "Name a colour.")
    ask(ready, "Another?")
    old = chat.branch
    ready.type("half a thought")

    on_message(ready, 3, "E")
    overtype(ready, ready.tab.view.message_editor.editor, "Name an animal.")
    ready.press("Return")
    question, answer = settle(ready)
    assert question.text == "Name an animal." and answer.text
    assert ready.tab.composer.editor.hasFocus()
    assert chat.draft.text == "half a thought"

    on_message(ready, 1, "Alt+Left")
    assert chat.branch == old
    assert ready.restart().tab.chat.branch == old


def test_escape_leaves_an_edit_undone(ready):
    ask(ready, "Name a colour.")
    before = ready.tab.chat.branch
    ready.press("Ctrl+E")
    ready.type(" Or two.")
    assert ready.tab.view.message_editor.draft.text == "Name a colour. Or two."
    ready.press("Esc")
    assert (ready.tab.view.message_editor, ready.tab.chat.branch) == (None, before)
    assert ready.tab.chat.unsent_edit is None

    ready.click(ready.tab.view.notice.button)
    assert ready.tab.view.message_editor.editor.toPlainText() == "Name a colour. Or two."
    ready.press("Return")
    assert settle(ready)[0].text == "Name a colour. Or two."
    assert ready.restart().tab.chat.draft.is_empty


def test_an_unsent_edit_joins_the_draft_when_its_tab_closes_or_the_app_quits(app):
    key = app.save_chat("Colours", "Name a colour.", "Red.").chat.id
    app.workspace.show_tab(app.run(app.workspace.factory.open(key)))
    app.type("half a thought")
    app.press("Ctrl+E")
    app.type(" Or two.")
    app.press("Ctrl+W")
    app.workspace.show_tab(app.run(app.workspace.factory.open(key)))
    kept = "half a thought\n\nName a colour. Or two."
    assert app.tab.composer.editor.toPlainText() == kept

    app.press("Ctrl+E")
    assert app.restart().tab.chat.draft.text == kept
    app.press("Ctrl+E")
    app.type("!")
    assert app.restart().tab.chat.draft.text == kept + "\n\nName a colour.!"


def test_an_edited_reply_is_a_new_version_that_the_model_carries_on(ready):
    chat = ready.tab.chat
    original = ask(ready, "Count to ten.")
    on_message(ready, 0, "E")
    overtype(ready, ready.tab.view.message_editor.editor, "1, 2, 3, 4,")
    ready.press("Return")
    assert not ready.tab.busy
    assert chat.tree.versions_of(original.id) == [original.id, chat.branch[-1].id]

    on_message(ready, 0, "G")
    assert settle(ready)[-1].text.startswith("1, 2, 3, 4, 5")


def test_regenerating_draws_a_fresh_seed_unless_one_is_fixed(ready):
    chat = ready.tab.chat
    sample(chat, temperature=1.0, max_tokens=2)
    seeds = [ask(ready, "Tell a story.").reply.seed]
    for fixed in (None, 7):
        sample(chat, temperature=1.0, max_tokens=2, seed=fixed)
        ready.press("Ctrl+R")
        seeds.append(settle(ready)[-1].reply.seed)
    assert len(set(seeds)) == 3 and seeds[-1] == 7
    assert len(chat.tree.versions_of(chat.branch[-1].id)) == 3


def test_deleting_takes_what_follows_and_can_be_undone(ready):
    chat, view = ready.tab.chat, ready.tab.view
    ask(ready, "Name a colour.")
    ask(ready, "Another?")
    whole = chat.branch

    on_message(ready, 2, "Del")
    assert texts(chat.branch) == texts(saved(ready, chat).messages) == ["Name a colour."]
    assert "2 more" in view.notice.text()
    ready.click(view.notice.button)
    chat.save()
    assert chat.branch == saved(ready, chat).branch() == whole


def test_a_fork_opens_in_a_tab_and_shares_the_history_in_the_pool(ready):
    source = ready.tab
    first = ask(ready, "Name a colour.")
    ask(ready, "Another?")

    on_message(ready, 1, "F")
    fork = ready.tab
    assert fork.title == "Fork of Name a colour."
    assert texts(fork.chat.branch) == texts(source.chat.branch[:3])
    ready.click(fork.view.answer_button)
    answer = settle(ready)[-1]
    assert answer.reply.stats.reused_tokens > first.reply.stats.prompt_tokens
    assert len(saved(ready, source.chat).messages) == len(saved(ready, fork.chat).messages) == 4


def test_forking_mid_reply_gives_a_copy_at_rest(ready, gate):
    source = start_endless(ready, gate)
    ready.press("Ctrl+Shift+B")
    assert ready.tab.chat.branch[-1].reply.stop_reason is StopReason.CANCELLED
    assert source.busy and not ready.tab.busy


def test_revealing_a_message_switches_to_its_branch(ready):
    first = ask(ready, "Name a colour.")
    ready.press("Ctrl+R")
    assert settle(ready)[-1].id != first.id
    ready.tab.reveal(first.id)
    assert ready.tab.chat.branch[-1] == first


def test_find_looks_in_the_focused_chat(ready):
    ask(ready, "Name a zebra.")
    ready.press("Ctrl+F")
    ready.type("zebra")
    assert ready.tab.view.transcript.find_bar.isAncestorOf(ready.window.focusWidget())
    assert ready.tab.chat.draft.text == ""


def test_an_open_edit_is_on_disk_in_case_of_a_crash_until_it_is_cancelled(app):
    chat = open_saved(app, "Name a colour.", "Red.").chat

    def wait_for_draft(text):
        app.wait(lambda: not chat._save_timer.isActive())
        assert saved(app, chat).chat.draft == text

    app.type("half")
    app.press("Ctrl+E")
    app.type(" Or two.")
    wait_for_draft("half\n\nName a colour. Or two.")
    app.press("Esc")
    wait_for_draft("half")


def test_a_long_paste_into_a_reply_stays_text(app):
    chat = open_saved(app, "Name a colour.", "Red.").chat
    on_message(app, 0, "E")
    data = QMimeData()
    data.setText(" red" * LONGEST_PASTE)
    paste(app, data)
    app.press("Return")
    assert chat.branch[-1].text == "Red." + " red" * LONGEST_PASTE


def test_typing_after_a_click_among_the_messages_goes_to_the_composer(app):
    tab = open_saved(app, "Name a colour.", "Red.")
    QTest.mouseClick(tab.view.transcript.browser.viewport(), Qt.MouseButton.LeftButton)
    assert tab.view.transcript.hasFocus()
    for key in "E", "x":
        app.type(key)
    assert tab.chat.draft.text == "Ex" and tab.composer.editor.hasFocus()


def test_a_continuation_that_adds_nothing_says_so_and_keeps_the_figures(ready):
    sample(ready.tab.chat, grammar='root ::= "Paris."')
    first = ask(ready, "What is the capital of France?")
    assert first.reply.stop_reason is StopReason.END_OF_TURN
    assert not ready.tab.view.notice.isVisible()
    ready.press("Ctrl+Shift+R")
    again = settle(ready)[-1]
    assert (again.text, again.reply.stats) == (first.text, first.reply.stats)
    assert ready.tab.view.notice.isVisible() and "nothing to add" in ready.tab.view.notice.text()


def test_editing_a_long_message_shows_the_caret(app):
    tab = open_saved(app, "line\n" * 60 + "end", "Yes")
    app.press("Ctrl+E")
    app.settle()
    editor = tab.view.message_editor.editor
    assert editor.textCursor().atEnd()
    assert editor.viewport().rect().contains(editor.cursorRect().center())
