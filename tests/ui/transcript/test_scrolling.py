from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

from antiphon.core.settings import Settings
from antiphon.ui.transcript.actions import Action
from antiphon.ui.transcript.entry import BranchEntry
from tests.support.transcript import answer, long_chat, question, streaming


def paragraphs(count):
    return "".join(f"Paragraph {n}.\n\n" for n in range(count))


def edits_during(reader, change):
    positions = []
    reader.browser.document().contentsChange.connect(lambda at, *_: positions.append(at))
    change()
    return positions


def test_the_stream_is_followed_only_from_the_bottom(reader, qtbot):
    reader.show(streaming(paragraphs(40)))
    reader.update(streaming(paragraphs(60)))
    assert reader.sees("Paragraph 59.")
    assert not reader.view.end_button.isVisible()

    reader.wheel(3)
    where = reader.point_of("Paragraph 45.")
    reader.update(streaming(paragraphs(80)))
    reader.update(answer(paragraphs(81)))
    assert reader.point_of("Paragraph 45.") == where

    assert reader.view.end_button.isVisible()
    qtbot.mouseClick(reader.view.end_button, Qt.MouseButton.LeftButton)
    reader.settle()
    assert reader.sees("Paragraph 80.")


def test_scrolling_back_down_follows_again(reader):
    reader.show(streaming(paragraphs(40)))
    reader.wheel(3)
    reader.wheel(-9)
    reader.update(streaming(paragraphs(80)))
    assert reader.sees("Paragraph 79.")


def test_a_selection_in_the_open_paragraph_survives_to_the_end(reader):
    reader.show(question("Hi"), streaming("😀 alpha beta gamma"))
    reader.drag("alpha", "gamma")
    reader.update(streaming("😀 alpha beta gamma **delta**"))
    reader.show(question("Hi"), answer("😀 alpha beta gamma **delta**\n\nMore."))
    assert reader.copied_selection() == "alpha beta gamma"


def test_a_selection_is_copied_with_markers_and_tex_and_without_captions(reader):
    reply = "Start $x^2$\n\n1. one\n2. two\n\n|a|b|\n|-|-|\n|c|d|\n\n```sh\nls\n```"
    reader.show(answer(reply), question("Stop"))
    reader.drag("Start", "Stop")
    assert reader.copied_selection() == "Start $x^2$\n\n1. one\n2. two\n\na\tb\nc\td\n\nls\n\nStop"
    assert QApplication.clipboard().mimeData().formats() == ["text/plain"]


def test_the_keyboard_selects_from_where_the_reader_is(reader):
    reader.show(*long_chat(100))
    reader.jump_to("40")
    reader.press(Qt.Key.Key_Up, Qt.KeyboardModifier.AltModifier)
    marked = reader.browser.cues.marked
    reader.press(Qt.Key.Key_End, Qt.KeyboardModifier.ShiftModifier)
    assert 40 <= marked < 50
    assert reader.copied_selection() == f"Message {marked}."


def test_streaming_edits_only_the_tail(reader):
    code = "```\n" + "".join(f"line {n}\n" for n in range(300))
    reader.show(streaming(code + "last"))
    tail = reader.cursor_over("last").selectionStart()
    assert min(edits_during(reader, lambda: reader.update(streaming(code + "last\nnext")))) >= tail


def test_a_changed_branch_is_redrawn_from_the_first_difference(reader):
    reader.show(*long_chat(4))
    start = reader.cursor_over("Message 3").selectionStart()
    assert min(edits_during(reader, lambda: reader.show(*long_chat(3), answer("Other")))) == start
    assert "Message 3" not in reader.text()
    assert reader.sees("Other")


def test_a_long_chat_pages_without_moving_the_text(reader):
    reader.show(*long_chat(2000))
    assert reader.sees("Message 1999.")
    assert reader.text().count("Message") < 40
    step = 3 * 3 * reader.bar.singleStep()
    for _ in range(30):
        probe = next(f"Message {n}." for n in range(1800, 2000) if reader.sees(f"Message {n}."))
        before = reader.point_of(probe).y()
        reader.wheel(3)
        assert reader.point_of(probe).y() == before + step
    assert "Message 1999." not in reader.text()
    assert reader.text().count("Message") < 70


def test_the_keyboard_reaches_both_true_ends(reader):
    reader.show(*long_chat(500))
    reader.press(Qt.Key.Key_Home, Qt.KeyboardModifier.ControlModifier)
    assert reader.sees("Message 0.")
    reader.press(Qt.Key.Key_End, Qt.KeyboardModifier.ControlModifier)
    assert reader.sees("Message 499.")


def test_a_jump_highlights_briefly_and_outlasts_zoom_and_resizing(reader, theme):
    def background():
        return reader.browser.viewport().grab().toImage().pixel(400, reader.point_of("701").y())

    reader.show(*long_chat(2000))
    reader.browser._brief.setInterval(10**9)
    reader.jump_to("701")
    assert reader.sees("Message 701.")
    lit = background()
    reader.browser._brief.start(0)
    reader.wait(lambda: background() != lit)
    theme.apply(Settings(text_zoom=1.5))
    reader.view.resize(300, 420)
    reader.settle()
    assert reader.sees("Message 701.")


def test_a_reply_streams_on_while_it_is_paged_out(reader):
    reader.show(*long_chat(301), streaming("one"))
    reader.jump_to("5")
    reader.update(answer("one two"))
    assert reader.sees("Message 5.")
    reader.view.scroll_to_end()
    reader.settle()
    assert reader.sees("one two")


def test_stepping_to_a_longer_version_stays_at_the_message(reader):
    reader.show(BranchEntry(question("First"), 1, 2), answer("Short"))
    other = [BranchEntry(question("Second", id="other"), 2, 2), answer(paragraphs(80), id="long")]
    reader.view.version_requested.connect(lambda *_: reader.show(*other))
    reader.click(reader.button(Action.NEXT_VERSION))
    assert reader.sees("Second")


def test_a_selection_made_before_the_reply_fills_the_view_stays_in_sight(reader):
    reader.show(streaming(paragraphs(3)))
    reader.drag("Paragraph 0", "Paragraph 1")
    reader.settle()
    reader.update(streaming(paragraphs(60)))
    assert reader.sees("Paragraph 0.")


def step_between_versions(reader):
    def show(_message_id, step):
        number = reader.browser.page.entries[-1].version + step
        text = f"Version {number}.\n\n{paragraphs(30 * number)}"
        reader.view.show_branch([BranchEntry(answer(text, id=str(number)), number, 3)])

    reader.view.version_requested.connect(show)
    reader.show(BranchEntry(answer(paragraphs(30), id="1"), 1, 3))


def test_the_version_arrows_stay_under_the_pointer(reader):
    step_between_versions(reader)
    arrow = reader.button(Action.NEXT_VERSION)
    reader.click(arrow)
    reader.click(arrow)
    assert reader.text().startswith("Version 3.")


def test_a_version_reached_by_key_is_shown_from_its_start(reader):
    step_between_versions(reader)
    reader.press(Qt.Key.Key_Right, Qt.KeyboardModifier.AltModifier)
    assert reader.sees("Version 2.")


def test_a_huge_reply_is_wrapped_once_when_a_drag_comes_to_rest(reader):
    reader.show(answer(("word " * 100 + "\n\n") * 80 + "END"))
    document = reader.browser.document()
    before = document.textWidth()
    reader.browser._drag.setInterval(10**9)
    for width in (600, 500, 400):
        reader.view.resize(width, 420)
        reader.wait(lambda width=width: reader.browser.width() == width)
    assert document.textWidth() == before
    reader.browser._drag.start(0)
    reader.settle()
    assert document.textWidth() == reader.browser.viewport().width()
    assert reader.sees("END")
