import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from tests.ui.chat.driving import ask, attach, sample, settle


def chat(app, report):
    attach(app, report)
    return app.tab.composer.editor, app.tab.frame.menu_button


def comparison(app, _report):
    tab = app.workspace.show_tab(app.workspace.factory.new_comparison())
    app.click(tab.add_button)
    return tab.composer.editor, *(column.settings_button for column in tab.columns)


def questions(app, _report):
    tab = app.workspace.show_tab(app.workspace.factory.new_questions())
    sample(tab.chat)
    app.type("Who?")
    app.press("Ctrl+Return")
    settle(app)
    app.wait(tab.board.list.isVisible)
    return tab.composer.editor, tab.board.list, tab.board.export_button


def settings(app, _report):
    app.press("Ctrl+I")
    panel = app.tab.frame.panel
    return panel.system_prompt, panel.presets.box, panel.output.format_box, panel.close_button


def edit(app, _report):
    ask(app, "Hello")
    app.press("Ctrl+E")
    editor = app.tab.view.message_editor
    return editor.editor, editor.cancel_button, editor.send_button


@pytest.mark.parametrize("open_place", [chat, comparison, questions, settings, edit])
def test_tab_goes_round_the_whole_window_both_ways(ready, report, open_place):
    start, *controls = open_place(ready, report)
    ready.settle()
    for keys in ("Tab", "Shift+Tab"):
        assert start.hasFocus()
        visited = []
        while start not in visited and len(visited) < 200:
            ready.press(keys)
            visited.append(QApplication.focusWidget())
        assert {start, *controls, ready.window.sidebar.search} <= set(visited), keys


def test_a_click_on_the_composers_card_goes_to_the_editor(ready):
    ready.window.sidebar.search.setFocus()
    composer = ready.tab.composer
    at = composer.caption.mapTo(ready.window, composer.caption.rect().center())
    QTest.mouseClick(ready.window.windowHandle(), Qt.MouseButton.LeftButton, pos=at)
    assert composer.editor.hasFocus()
