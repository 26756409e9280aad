import json
from pathlib import Path
from types import SimpleNamespace

import pytest
from platformdirs import user_data_path
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QComboBox, QFileDialog, QLineEdit, QPlainTextEdit

from antiphon.storage.imports import importer
from antiphon.storage.store import ChatStore
from antiphon.ui.dialogs import FormDialog
from tests.storage.imports.samples import (
    bring,
    conversation,
    generated,
    jan_message,
    lm_studio_chat,
    typed,
    write_jan,
    write_json,
)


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


def test_a_name_with_a_dot_gets_the_chosen_suffix_and_replaces_nothing_unasked(app, tmp_path):
    app.run(app.workspace.open(app.save_chat("One", "Hi").chat.id))
    app.wait(app.window.current_entry)
    target = tmp_path / "out v1.2.html"

    def export_as_html():
        app.press("Ctrl+Shift+S")
        dialog = app.dialog(QFileDialog)
        QTest.keyClick(dialog.findChild(QComboBox, "fileTypeCombo"), Qt.Key.Key_Down)
        name = dialog.findChild(QLineEdit, "fileNameEdit")
        name.setText(str(tmp_path / "out v1.2"))
        QTest.keyClick(name, Qt.Key.Key_Return)

    export_as_html()
    wait_for_notice(app, f"Saved as {target}")
    assert "<html" in target.read_text("utf-8")

    target.write_text("Mine")
    app.activate(app.window)
    export_as_html()
    assert [Path(name) for name in app.dialog(QFileDialog).selectedFiles()] == [target]
    assert target.read_text() == "Mine"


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
    source.write_text(json.dumps([conversation("A"), broken, conversation("B")]))
    app.command("import folder")
    app.choose_path(source.parent)
    app.click(wait_for_notice(app, "2 new, 0 updated, 0 already here. 1 could not").button)
    assert "<i>Broken</i>" in app.dialog(FormDialog).findChild(QPlainTextEdit).toPlainText()
    app.wait(lambda: len(app.chat_list.entries) == 2)


def test_an_import_can_be_cancelled(app, tmp_path, monkeypatch):
    def import_until_cancelled(store, source, watch):
        def report(*progress):
            if store.chat_ids():
                watch.cancelled.wait()
            real_report(*progress)

        real_report = watch.report
        return real_import(store, source, SimpleNamespace(report=report, check=watch.check))

    real_import = importer.import_chats
    monkeypatch.setattr(importer, "import_chats", import_until_cancelled)
    progress = app.window.transfers.progress
    app.command("import file")
    app.choose_path(write_json(tmp_path / "c.json", [conversation(title) for title in "ABC"]))
    app.wait(lambda: app.run(app.archive.summaries()))
    app.click(progress.cancel_button)
    app.wait(progress.isHidden)
    assert len(app.run(app.archive.summaries())) == 1
    assert app.window.transfers.notice.isHidden()


def test_the_chats_of_lm_studio_and_jan_are_found_without_a_path(user_home, app):
    button = app.window.sidebar.import_button
    talk = lm_studio_chat([typed("Q")], [generated("A")])
    write_json(user_home / ".lmstudio/conversations/Work/1.conversation.json", talk)
    app.wait(button.isVisible)
    app.click(button)
    app.pick("From LM Studio")
    app.click(wait_for_notice(app, "1 new").dismiss_button)
    app.wait(lambda: app.chat_list.folders == ["Work"])
    assert button.isHidden()

    app.command("import jan")
    app.click(wait_for_notice(app, "Jan were not found").button)
    QTest.keyClick(app.dialog(QFileDialog), Qt.Key.Key_Escape)
    threads = user_data_path("Jan", appauthor=False, roaming=True) / "data" / "threads"
    write_jan(threads / "t1", jan_message("1", "user", "Q"))
    app.command("import jan")
    app.wait(lambda: len(app.chat_list.entries) == 2)


def test_chats_imported_from_a_shell_are_listed_on_coming_back(app, folders, tmp_path):
    app.press("Ctrl+,")
    app.dialog(FormDialog)
    with ChatStore(folders) as store:
        bring(store, write_json(tmp_path / "c.json", [conversation("From afar")]))
    app.press("Esc")
    app.activate(app.window)
    app.click_row(app.window.sidebar.tree, "From afar")
    assert app.wait(lambda: app.tab).title == "From afar"
