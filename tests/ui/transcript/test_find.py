from PySide6.QtCore import Qt

from tests.support.transcript import answer, long_chat, question, streaming


def find(reader, text):
    reader.view.open_find()
    reader.qtbot.keyClicks(reader.view.find_bar.field, text)


def wait_for(reader, count, text):
    bar = reader.view.find_bar
    reader.wait(lambda: bar.count.text() == count and reader.sees(text))


def step(reader, modifier=Qt.KeyboardModifier.NoModifier):
    reader.qtbot.keyClick(reader.view.find_bar.field, Qt.Key.Key_Return, modifier)


def lit(reader):
    return [selection.cursor.selectedText() for selection in reader.browser.extraSelections()]


def test_steps_through_messages_that_are_not_drawn(reader):
    chat = long_chat(2000)
    chat[3] = answer("first **Red** fox", id="3")
    chat[901] = answer("<think>second red fox</think>No.", id="901")
    chat[1501] = answer("[😀](https://example.org/red%20fox) third red fox", id="1501")
    reader.show(*chat)
    find(reader, "red fox")
    wait_for(reader, "3 / 3", "third")
    reader.wait(lambda: lit(reader) == ["red fox"])
    step(reader, Qt.KeyboardModifier.ShiftModifier)
    wait_for(reader, "2 / 3", "second")
    step(reader)
    step(reader)
    wait_for(reader, "1 / 3", "first")


def test_reaches_into_the_hidden_part_of_a_huge_question(reader):
    reader.show(question("a needle\n" + "hay\n" * 300_000 + "last needle\n" + "hay\n" * 1000))
    find(reader, "needle")
    wait_for(reader, "2 / 2", "last needle")
    step(reader)
    wait_for(reader, "1 / 2", "a needle")


def test_counts_a_stream_and_closes_on_escape(reader, qtbot):
    reader.show(streaming("你好"))
    reader.view.open_find()
    reader.view.find_bar.field.setText("世界")
    wait_for(reader, "0 / 0", "你好")
    reader.update(streaming("你好世界，世界"))
    wait_for(reader, "2 / 2", "你好")
    reader.wait(lambda: lit(reader) == ["世界", "世界"])
    qtbot.keyClick(reader.view.find_bar.field, Qt.Key.Key_Escape)
    assert not reader.view.find_bar.isVisible()
    assert lit(reader) == []
    assert reader.browser.hasFocus()
