from threading import Event

from PySide6.QtCore import QMimeData

from antiphon.services.chats import attaching
from antiphon.ui.chat.attachment_words import blank_page_words
from antiphon.ui.chat.editor import LONGEST_PASTE
from antiphon.ui.chat.preview import Preview
from tests.storage.attachments.reading import FILES
from tests.ui.chat.driving import (
    ask,
    attach,
    drop,
    files_data,
    overtype,
    paste,
    sample,
    send,
    settle,
)


def test_a_dropped_file_is_counted_and_read_by_the_model(ready, report, model_q8):
    chip = attach(ready, report)
    tokens = ready.run(
        ready.inference.count_attachment(model_q8, ready.tab.chat.draft.attachments[0])
    )
    ready.wait(lambda: chip.detail.text().startswith(f"{tokens} tokens, room for 9"))

    sample(ready.tab.chat, max_tokens=16)
    assert "Mara" in ask(ready, "What is the captain called?").text
    assert ready.tab.composer.chips.chips == {}


def test_files_come_by_paste_and_picker_and_go_by_their_button(app, report, tmp_path):
    app.press("Ctrl+N")
    draft, code = app.tab.chat.draft, tmp_path / "模型 main.py"
    code.write_text("print(1)\n")
    paste(app, files_data(report))
    app.press("Ctrl+Shift+A")
    app.choose_path(code)
    app.wait(lambda: len(draft.attachments) == 2)
    assert draft.text == ""

    app.click(app.tab.composer.chips.chips[draft.attachments[0]].remove_button)
    assert [attachment.name for attachment in draft.attachments] == [code.name]


def test_a_long_paste_is_attached_whole(app):
    app.press("Ctrl+N")
    long_text = QMimeData()
    long_text.setText("x" * (LONGEST_PASTE + 1))
    paste(app, long_text)
    (attachment,) = app.tab.chat.draft.attachments
    assert len(attachment.text) == LONGEST_PASTE + 1


def test_each_bad_file_is_named_and_the_good_one_attached(app, report, tmp_path):
    app.press("Ctrl+N")
    (tmp_path / "blob.bin").write_bytes(bytes(range(256)) * 8)
    drop(app.tab, tmp_path / "blob.bin", tmp_path / "gone.txt", report)
    app.wait(lambda: app.tab.chat.draft.attachments)
    said = app.tab.composer.notice.text()
    assert all(line.startswith("• ") for line in said.splitlines())
    assert "blob.bin" in said and "gone.txt" in said


def test_a_file_that_does_not_fit_is_flagged_and_never_cut(ready, report):
    report.write_text("word " * 2000)
    chip = attach(ready, report)
    ready.wait(lambda: "only" in chip.detail.text())
    send(ready, "Sum it up.")
    assert settle(ready) == ()
    assert ready.tab.view.notice.button.text() == "Use a larger pool"
    assert ready.tab.chat.draft.attachments[0].text == report.read_text()


def test_the_preview_names_blank_pages_and_chooses_a_range(app):
    app.press("Ctrl+N")
    chip = attach(app, FILES / "report.pdf")
    assert app.tab.composer.notice.text() == "report.pdf: Page 2 has no text that can be read."

    app.click(chip.open_button)
    preview = app.dialog(Preview)
    assert "apples" in preview.text.toPlainText() and "Page 2" in preview.remarks.text()
    overtype(app, preview.first_page, "3")
    app.press("Return")
    (attachment,) = app.tab.chat.draft.attachments
    assert attachment.name == "report.pdf (p. 3/3)"
    assert "Pack" in attachment.text and "apples" not in attachment.text


def test_reading_holds_back_the_send_and_can_be_cancelled(ready, report, monkeypatch):
    began = Event()

    def read_for_ever(_path, watch):
        began.set()
        watch.cancelled.wait()
        watch.check()

    monkeypatch.setattr(attaching, "read_document", read_for_ever)
    composer = ready.tab.composer
    drop(ready.tab, report)
    ready.wait(began.is_set)
    ready.type("Hello")
    ready.press("Return")
    assert not ready.tab.busy and "still being read" in composer.notice.text()

    ready.click(composer.chips.chips[report].remove_button)
    ready.wait(lambda: not composer.chips.chips)


def test_a_dropped_model_is_left_for_the_window(app, model_q8):
    app.press("Ctrl+N")
    drop(app.tab, model_q8)
    app.wait(lambda: model_q8 in app.models.loaded)
    assert app.tab.composer.chips.chips == {}


def test_blank_pages_are_named_in_runs(qapp):
    assert blank_page_words([2, 4, 5, 6, 9]).startswith("Pages 2, 4-6, 9 have")


def test_only_the_file_that_is_too_large_is_marked(ready, report, tmp_path):
    (tmp_path / "book.txt").write_text(report.read_text() * 20)
    large, small = attach(ready, tmp_path / "book.txt"), attach(ready, report)
    ready.wait(lambda: "tokens" in small.detail.text())
    assert "only" in large.detail.text() and "room for" in small.detail.text()
