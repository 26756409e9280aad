import pytest
from PIL import Image
from PySide6.QtCore import QEvent, QPoint, Qt
from PySide6.QtGui import QDesktopServices, QHelpEvent
from PySide6.QtWidgets import QApplication, QLabel, QToolTip

from antiphon.core.chat import Attachment, ReplyStats
from antiphon.core.picture_files import read_picture
from antiphon.ui.transcript import view as view_module
from antiphon.ui.transcript.actions import Action
from antiphon.ui.transcript.entry import BranchEntry
from tests.support.transcript import answer, question, streaming

ALT = Qt.KeyboardModifier.AltModifier
# The button, the menu's caption, the key, and what is asked of the owner.
ROUTES = [
    (Action.EDIT, "Edit", [Qt.Key.Key_E], ("edit", "a")),
    (Action.REGENERATE, "Regenerate", [Qt.Key.Key_R], ("regenerate", "a")),
    (Action.CONTINUE, "Continue", [Qt.Key.Key_G], ("continue", "a")),
    (Action.FORK, "Fork", [Qt.Key.Key_F], ("fork", "a")),
    (Action.DELETE, "Delete", [Qt.Key.Key_Delete], ("delete", "a")),
    (Action.PREVIOUS_VERSION, "Previous version", [Qt.Key.Key_Left, ALT], ("version", "a", -1)),
    (Action.NEXT_VERSION, "Next version", [Qt.Key.Key_Right, ALT], ("version", "a", 1)),
]


@pytest.fixture
def opened(monkeypatch):
    addresses = []
    monkeypatch.setattr(QDesktopServices, "openUrl", lambda url: addresses.append(url.toString()))
    return addresses


def tooltip_at(reader, point):
    viewport = reader.browser.viewport()
    QApplication.sendEvent(
        viewport, QHelpEvent(QEvent.Type.ToolTip, point, viewport.mapToGlobal(point))
    )
    return QToolTip.text()


@pytest.mark.parametrize(("action", "caption", "key", "request_"), ROUTES)
def test_by_button_menu_and_key(reader, requests, action, caption, key, request_):
    reader.show(question("Hi"), BranchEntry(answer("Hello"), 2, 3))
    assert caption in tooltip_at(reader, reader.button(action))
    reader.click(reader.button(action))
    reader.right_click(reader.point_of("Hello"))
    reader.choose(caption)
    reader.press(Qt.Key.Key_Up, ALT)
    reader.press(*key)
    assert requests == [request_] * 3


def test_letters_act_only_on_a_marked_message(reader, requests):
    reader.show(question("Hi"), answer("Hello"))
    reader.press(Qt.Key.Key_E)
    reader.press(Qt.Key.Key_Up, ALT)
    reader.press(Qt.Key.Key_Up, ALT)
    reader.press(Qt.Key.Key_E)
    reader.press(Qt.Key.Key_Escape)
    reader.press(Qt.Key.Key_Delete)
    assert requests == [("edit", "q")]


def test_tabbing_in_marks_a_message_until_the_focus_leaves(reader, requests):
    reader.show(question("Hi"), answer("Hello"))
    reader.view.open_find()
    reader.qtbot.keyClick(reader.view.find_bar.field, Qt.Key.Key_Backtab)
    reader.qtbot.keyClick(QApplication.focusWidget(), Qt.Key.Key_E)
    reader.view.open_find()
    reader.press(Qt.Key.Key_R)
    assert requests == [("edit", "a")]


def test_disabled_actions_and_missing_versions_do_nothing(reader, requests):
    reader.show(BranchEntry(answer("Hello"), 2, 2))
    reader.click(reader.button(Action.NEXT_VERSION))
    reader.view.set_actions_enabled(False)
    reader.click(reader.button(Action.DELETE))
    reader.press(Qt.Key.Key_Up, ALT)
    reader.press(Qt.Key.Key_R)
    reader.click(reader.button(Action.FORK))
    assert requests == [("fork", "a")]


def test_a_narrow_pane_keeps_the_rest_in_a_menu(reader, requests):
    reader.view.resize(260, 420)
    reader.show(BranchEntry(answer("Hello"), 10, 12))
    assert reader.button(Action.DELETE) is None
    reader.click(reader.button(Action.MENU))
    reader.choose("Delete")
    assert requests == [("delete", "a")]


def test_copying_gives_the_source_of_the_answer_or_the_code(reader):
    code = "if x:\n\t" + "y" * 2100 + "\n\nz"
    source = f"**Run**\n\n```c\nother\n```\n```py\n{code}\n```"
    reader.view.resize(800, 1000)
    reader.show(answer(f"<think>hm</think>{source}"))
    reader.click(reader.button(Action.COPY))
    assert QApplication.clipboard().text() == source
    reader.click(reader.button(Action.COPY_CODE))
    assert QApplication.clipboard().text() == code


def test_the_keyboard_copies_code_and_opens_reasoning(reader):
    reader.show(answer("<think>pondering</think>Run\n```sh\nls\n```"))
    reader.press(Qt.Key.Key_Up, ALT)
    reader.press(Qt.Key.Key_K)
    assert QApplication.clipboard().text() == "ls"
    reader.press(Qt.Key.Key_T)
    assert reader.sees("pondering")


def test_only_web_and_mail_links_open(reader, requests, opened):
    links = "[web](https://example.org/a) [post](mailto:a@example.org) [disk](file:///etc/passwd)"
    reader.show(answer(links + " [forged](delete:a) [anchor](#a)"))
    assert opened == []
    for word in ("web", "post", "disk", "forged", "anchor"):
        reader.click(reader.point_of(word) + QPoint(4, 0))
    assert opened == ["https://example.org/a", "mailto:a@example.org"]
    assert requests == []
    assert "https://example.org/a" in tooltip_at(reader, reader.point_of("web") + QPoint(4, 0))


def test_the_end_of_a_reply_is_announced_once(reader, monkeypatch):
    spoken = []
    monkeypatch.setattr(view_module, "announce", lambda _source, text: spoken.append(text))
    reader.view.setAccessibleName("Soup")
    reader.show(streaming("a"))
    reader.update(streaming("a b"))
    reader.update(answer("a b"))
    reader.show(answer("a b"))
    assert spoken == ["Soup: Finished"]
    assert reader.browser.accessibleName() == "Soup"


def test_the_empty_state_shows_until_there_is_a_message(reader):
    def labels():
        return [label.text() for label in reader.view.findChildren(QLabel) if label.isVisible()]

    reader.view.set_empty_text("Ask", "Type below")
    assert labels() == ["Ask", "Type below"]
    reader.show(question("Hi"))
    assert labels() == []


def test_attachments_are_named_and_open_by_click_and_menu(reader, tmp_path):
    Image.new("RGB", (120, 80)).save(tmp_path / "sun.png")
    sun = Attachment("sun.png", "", read_picture((tmp_path / "sun.png").read_bytes(), ""))
    notes, asked = Attachment("notes.txt", "words"), []
    reader.view.attachment_requested.connect(asked.append)
    reader.show(question("What?", attachments=(notes, sun)))
    assert reader.text() == "notes.txt\nsun.png\nWhat?"
    in_picture = reader.point_of("sun.png") - QPoint(0, 60)
    assert "Open sun.png" in tooltip_at(reader, in_picture)
    reader.click(in_picture)
    reader.click(reader.point_of("notes.txt"))
    reader.right_click(reader.point_of("What"))
    reader.choose("Open sun.png")
    assert asked == [sun, notes, sun]


def test_a_narrow_pane_keeps_the_lesser_figures_in_a_tooltip(reader):
    reader.view.resize(260, 420)
    reader.show(answer("Hi", model_name="Tiny", stats=ReplyStats(120, 100, 31, 0.25, 41.26)))
    assert reader.text() == "Hi\n31 tokens · 41.3 tok/s · Finished"
    tip = tooltip_at(reader, reader.point_of("41.3"))
    assert "Tiny" in tip and "100 of 120 from cache" in tip
