import json

import pytest
from PySide6.QtWidgets import QPlainTextEdit

from antiphon.ui.dialogs import FormDialog


def chatgpt_conversation(number):
    content = {"content_type": "text", "parts": [f"Question {number}"]}
    message = {"author": {"role": "user"}, "content": content, "create_time": 1.7e9}
    mapping = {"m": {"id": "m", "parent": None, "children": [], "message": message}}
    return {"id": f"c{number}", "title": f"Chat {number}", "mapping": mapping, "current_node": "m"}


def wait_for_notice(app, words):
    notice = app.window.transfers.notice
    app.wait(notice.isVisible)
    assert words in notice.text()
    return notice


@pytest.mark.parametrize(
    ("suffix", "expected"),
    [("md", "**bold** answer"), ("html", "<strong>bold</strong>"), ("json", '"**bold** answer"')],
)
def test_a_chat_is_exported(app, tmp_path, suffix, expected):
    app.save_chat("A/B: <test>?", "Question", "**bold** answer")
    app.click_row(app.window.sidebar.tree, "A/B: <test>?")
    app.wait(lambda: app.tab)
    app.press("Ctrl+Shift+S")
    app.choose_path(tmp_path / f"chat.{suffix}")
    wait_for_notice(app, "Saved as")
    assert expected in (tmp_path / f"chat.{suffix}").read_text("utf-8")


def test_everything_is_exported_and_imports_without_duplicates(app, tmp_path):
    app.save_chat("One", "Hi")
    app.command("export everything")
    app.choose_path(tmp_path / "all")
    app.click(wait_for_notice(app, "Chats in it: 1").dismiss_button)
    app.command("import file")
    app.choose_path(tmp_path / "all.zip")
    wait_for_notice(app, "0 new, 0 updated, 1 already here")


def test_a_bad_conversation_is_reported_and_the_rest_import(app, tmp_path):
    broken = {"id": "x", "title": "<i>Broken</i>", "mapping": 7}
    (tmp_path / "export").mkdir()
    source = tmp_path / "export" / "conversations.json"
    source.write_text(json.dumps([chatgpt_conversation(1), broken, chatgpt_conversation(2)]))
    app.command("import folder")
    app.choose_path(source.parent)
    app.click(wait_for_notice(app, "2 new, 0 updated, 0 already here. 1 could not").button)
    assert "<i>Broken</i>" in app.dialog(FormDialog).findChild(QPlainTextEdit).toPlainText()
    app.wait(lambda: len(app.chat_list.entries) == 2)


def test_an_import_can_be_cancelled(app, tmp_path):
    source = tmp_path / "conversations.json"
    source.write_text(json.dumps([chatgpt_conversation(number) for number in range(50_000)]))
    progress = app.window.transfers.progress
    app.command("import file")
    app.choose_path(source)
    app.wait(progress.isVisible)
    app.click(progress.cancel_button)
    app.wait(progress.isHidden)
    assert len(app.run(app.archive.summaries())) < 50_000
    assert app.window.transfers.notice.isHidden()
