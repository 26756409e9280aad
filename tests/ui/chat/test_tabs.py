import pytest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QApplication,
    QComboBox,
    QLineEdit,
    QPlainTextEdit,
    QWidget,
)

from antiphon.core.errors import Fix, Problem
from antiphon.storage.store import ChatStore
from tests.ui.chat.driving import attach

KINDS = ["new_chat", "new_comparison", "new_questions"]


def open_tab(app, kind):
    return app.workspace.show_tab(getattr(app.workspace.factory, kind)())


@pytest.mark.parametrize("kind", KINDS)
def test_a_draft_and_its_attachment_survive_a_restart(app, report, kind):
    tab_type = type(open_tab(app, kind))
    app.type("Who is the")
    attach(app, report)
    app.restart()
    assert type(app.tab) is tab_type
    assert app.tab.composer.editor.toPlainText() == "Who is the"
    (attachment,) = app.tab.composer.chips.chips
    assert attachment.text == report.read_text()


@pytest.mark.parametrize("kind", KINDS)
def test_an_untouched_tab_leaves_nothing_behind(app, kind):
    open_tab(app, kind)
    assert app.run(app.archive.summaries()) == []
    app.press("Ctrl+W")
    app.quit()
    with ChatStore(app.folders) as store:
        assert store.chat_ids() == []


def test_a_tab_follows_a_rename(app):
    tab = open_tab(app, "new_chat")
    app.archive.update_chat(tab.key, title="<b>Plans</b>")
    app.wait(lambda: tab.title == "<b>Plans</b>")


def test_tabs_out_of_sight_have_no_widgets(app):
    tabs = [app.workspace.factory.new_chat() for _ in range(100)]
    assert not any(tab.findChildren(QWidget) for tab in tabs)
    assert len({tab.color_index for tab in tabs}) == 100


@pytest.mark.parametrize("kind", KINDS)
def test_every_control_has_a_name(app, report, kind):
    tab = open_tab(app, kind)
    attach(app, report)
    app.press("Ctrl+I")
    kinds = QAbstractButton, QAbstractItemView, QComboBox, QLineEdit, QPlainTextEdit
    controls = [widget for widget in tab.findChildren(QWidget) if isinstance(widget, kinds)]
    shown = [control for control in controls if control.isVisible()]
    assert len(shown) > 20
    unnamed = [
        control
        for control in shown
        if not (
            control.accessibleName() or (isinstance(control, QAbstractButton) and control.text())
        )
    ]
    assert unnamed == []


@pytest.mark.parametrize("kind", KINDS)
def test_a_small_pane_shows_all_of_its_composer(app, qtbot, report, kind):
    tab = getattr(app.workspace.factory, kind)()
    qtbot.addWidget(tab)
    tab.resize(260, 300)
    tab.show()
    tab.composer.attach([report])
    tab.composer.editor.setPlainText("line\n" * 50)
    app.wait(lambda: tab.chat.draft.attachments)
    app.wait(lambda: tab.composer.chips.height() > 20)

    send = tab.composer.send_button
    assert tab.size().toTuple() == (260, 300)
    app.wait(lambda: send.visibleRegion().boundingRect().size() == send.sizeHint())
    assert tab.composer.height() <= 170


def tab_through(app, presses):
    names = []
    for _ in range(presses):
        app.press("Tab")
        names.append(QApplication.focusWidget().accessibleName())
    return names


def test_the_tab_key_goes_through_the_controls_in_reading_order(app, report):
    open_tab(app, "new_chat")
    attach(app, report).open_button.setFocus()
    tools = ["Attach files", "Chat settings", "More actions", "Send"]
    assert tab_through(app, 6) == ["Remove report.txt", "Message", *tools]

    app.press("Ctrl+I")
    app.tab.frame.panel.presets.box.setFocus()
    assert tab_through(app, 7) == [
        "Save as a preset",
        "Model",
        "Choose another model file",
        "Keep warm",
        "System prompt",
        "Temperature",
        "Token limit",
    ]


def test_in_a_narrow_tab_the_settings_take_the_place_of_the_chat(app):
    open_tab(app, "new_chat")
    app.press("Ctrl+\\")
    app.wait(lambda: app.tab.width() < 500)
    app.press("Ctrl+I")
    assert not app.tab.composer.isVisible()
    app.press("Ctrl+L")
    assert app.tab.composer.editor.hasFocus() and app.tab.frame.panel is None


@pytest.mark.parametrize("kind", KINDS)
def test_closing_while_the_model_loads_keeps_the_draft(app, loads, model_q8, kind):
    loads.clear()
    app.preferences.make_current(model_q8)
    key = open_tab(app, kind).key
    app.type("Hello")
    app.press("Ctrl+Return")
    app.wait(lambda: app.models.loading)
    app.press("Ctrl+W")
    app.wait(lambda: not app.models.loading)
    tab = app.run(app.workspace.open(key))
    assert (tab.chat.draft.text, tab.busy, app.models.loaded) == ("Hello", False, {})
    assert not any(chat.branch for chat in tab.members)


def test_a_long_notice_in_a_small_pane_is_not_cut_off(app, qtbot):
    tab = app.workspace.factory.new_chat()
    qtbot.addWidget(tab)
    tab.resize(260, 300)
    tab.show()
    tab.chat.refused.emit(Problem("Far too much to say. " * 10, fix=Fix.LOAD_OPTIONS))
    label = tab.view.notice.label
    app.wait(lambda: label.isVisible() and label.height() >= label.heightForWidth(label.width()))
