import pytest
from hypothesis import given, settings
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QImage

from antiphon.core.chat import Attachment, ReplyStats, StopReason
from antiphon.core.errors import Problem
from antiphon.core.settings import Appearance, Settings
from antiphon.ui.transcript.actions import Action
from tests.support.markdown import growing_replies
from tests.support.transcript import Reader, answer, long_chat, question, streaming

PICTURE = "\ufffc"


def ink_of(reader, text):
    return reader.cursor_over(text).charFormat().foreground().color().name()


@settings(max_examples=30)
@given(beginnings=growing_replies(most_lines=16))
def test_any_chunking_gives_the_document_of_drawing_once(reader, beginnings):
    reader.show()
    reader.show(question("Hi"), streaming(""))
    for text in beginnings:
        reader.view.update_last(streaming(text))
        reader.browser.redraw_now()
    reader.update(answer(text))
    streamed = reader.browser.toHtml(), reader.browser.document().size()
    reader.show()
    assert reader.text() == ""
    reader.show(question("Hi"), answer(text))
    assert (reader.browser.toHtml(), reader.browser.document().size()) == streamed


def test_chinese_emoji_and_arabic_are_right_at_every_moment(reader):
    text = "مرحبا 👩‍👩‍👧 بالعالم\n你好😀，世界"
    reader.show(streaming(""))
    for end in range(1, len(text) + 1):
        reader.view.update_last(streaming(text[:end]))
        reader.browser.redraw_now()
        assert reader.text() == text[:end].strip()
        assert reader.cursor_over("م").block().textDirection() == Qt.LayoutDirection.RightToLeft
    assert reader.point_of("مرحبا").x() > reader.browser.width() / 2 > reader.point_of("你").x()


def test_code_gets_its_label_and_colours(reader):
    reader.show(answer("```python\n'😀'; import os\n```"))
    assert reader.text().startswith("python\n'😀'; import os\n")
    assert ink_of(reader, "import") not in (ink_of(reader, "'😀'"), ink_of(reader, "os"))


def test_formulas_become_pictures_and_bad_ones_stay_tex(reader):
    reader.show(answer(r"Good $x^2$, bad $\nonesuch{x}$, broken $\left( x^$."))
    assert reader.text().startswith(rf"Good {PICTURE}, bad \nonesuch{{x}}, broken \left( x^.")


def test_a_table_becomes_records_where_its_columns_would_not_fit(reader):
    reader.show(answer("| a | b | c | d | e |\n|-|-|-|-|-|\n| 1 | 2 | 3 | 4 | 5 |"))
    assert reader.cursor_over("5").currentTable().columns() == 5
    reader.view.resize(260, 420)
    reader.settle()
    assert reader.text().startswith("a: 1\nb: 2\n")


def test_model_output_loads_no_image(reader, tmp_path):
    path = tmp_path / "red.png"
    QImage(8, 8, QImage.Format.Format_RGB32).save(str(path))
    reader.show(
        answer(f'![a]({path}) ![b]({path.as_uri()}) <img src="{path}"> ![c](https://a.b/c)')
    )
    assert "<img" not in reader.browser.toHtml()


def test_a_question_is_as_typed_with_its_attachments(reader):
    typed = "**not bold** <b>x</b>\n  - $x$"
    reader.show(question(typed, attachments=(Attachment("<i>a</i>.pdf", "secret"),)))
    assert reader.text() == f"<i>a</i>.pdf\n{typed}"


def test_a_huge_question_opens_in_steps(reader):
    reader.show(question("".join(f"line {n}\n" for n in range(500_000))))
    assert "line 15\nShow more" in reader.text()
    reader.click(reader.button(Action.SHOW_MORE))
    assert "line 1015\nShow more" in reader.text()


@pytest.mark.parametrize(
    "text",
    [
        "> " * 3000 + "END",
        "".join("  " * depth + "- item\n" for depth in range(100)) + "\nEND",
        "x" * 100_000 + "END",
        "```js\n" + "a=1;" * 25_000 + "END\n```",
        "|a|b|\n|-|-|\n" + "|1|2|\n" * 600 + "|3|END|",
        "|a" * 300 + "|\n" + "|-" * 300 + "|\n" + "|1" * 299 + "|END|",
        "[" * 3000 + "*a " * 3000 + "END",
        "$" + "\\frac{" * 160 + "$ $\\hspace{99999999em}x$ END",
        "a\u2029b\ufdd0c\ufdd1d\ufffce\0END",
    ],
    ids=["quotes", "lists", "line", "code", "rows", "columns", "brackets", "tex", "separators"],
)
def test_pathological_output_is_drawn_to_its_end(reader, text):
    reader.show(answer(text))
    assert reader.sees("END")


def test_reasoning_is_folded_until_clicked(reader):
    reader.show(streaming("<think>pondering"))
    assert reader.text() == "Thinking…"
    reader.click(reader.point_of("Thinking"))
    reader.update(answer("<think>pondering more</think>Done"))
    assert reader.text().startswith("Reasoning\npondering more\nDone")
    reader.click(reader.point_of("Reasoning"))
    assert reader.text().startswith("Reasoning\nDone")


def test_a_reply_ends_with_its_figures(reader):
    stats = ReplyStats(1200, 1000, 31, first_token_s=0.25, tokens_per_s=41.26)
    reader.show(
        answer("Hi", model_name="<b>m</b>", stats=stats, stop_reason=StopReason.TOKEN_LIMIT)
    )
    assert reader.text() == (
        "Hi\n<b>m</b> · 31 tokens · 41.3 tok/s · 0.25 s to first token · 1,000 of 1,200 from cache"
        " · Reached the token limit"
    )


def test_a_failed_reply_names_its_problem(reader):
    problem = Problem("No {thing}.", "Retry.", values={"thing": "room"})
    reader.show(answer("", stop_reason=StopReason.FAILED, problem=problem))
    assert reader.text() == "No room. Retry.\nFailed"


def test_what_the_model_no_longer_sees_is_marked(reader, theme):
    reader.show(*long_chat(4))
    reader.view.set_unseen(2)
    reader.settle()
    text = reader.text()
    assert text.index("Message 1") < text.index("no longer sees") < text.index("Message 2")
    assert ink_of(reader, "Message 1") == theme.colors.muted
    assert ink_of(reader, "Message 2") == theme.colors.text


def test_theme_and_zoom_apply_at_once(reader, theme):
    reader.show(question("Hi there"))
    size = reader.cursor_over("Hi").charFormat().font().pixelSize()
    theme.apply(Settings(appearance=Appearance.DARK, text_zoom=2.0))
    reader.settle()
    assert reader.cursor_over("Hi").charFormat().font().pixelSize() == pytest.approx(
        2 * size, abs=1
    )
    assert ink_of(reader, "Hi") == theme.colors.text
    beside_text = reader.point_of("Hi")
    pixel = (
        reader.browser.viewport().grab().toImage().pixelColor(beside_text.x() - 6, beside_text.y())
    )
    assert pixel == QColor(theme.colors.user_background)


def test_a_hidden_pane_only_buffers(qtbot, theme):
    reader = Reader(qtbot, theme)
    reader.show(streaming("one"))
    reader.view.hide()
    reader.view.update_last(streaming("one two"))
    qtbot.wait(100)
    assert reader.text() == "one"
    reader.view.show()
    assert reader.text() == "one two"
