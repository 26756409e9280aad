import time
from datetime import datetime

import pytest
from PySide6.QtCore import QMimeData, Qt
from PySide6.QtGui import QContextMenuEvent, QDragEnterEvent, QDragMoveEvent, QDropEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from antiphon.core.chat import ChatGroup, GroupKind
from antiphon.services.chat_list import Entry
from antiphon.ui.dialogs import FormDialog
from antiphon.ui.sidebar.draggable_rows import SELECTED_CHATS
from antiphon.ui.sidebar.outline import outline
from tests.support.app import PATIENCE_MS


@pytest.fixture(autouse=True)
def _midnight_never_comes(monkeypatch):
    started = datetime.now()

    class Frozen(datetime):
        @classmethod
        def now(cls):
            return started

    monkeypatch.setattr("antiphon.ui.sidebar.outline.datetime", Frozen)


def wait_for_rows(app, *titles):
    def shown():
        assert [row.title for row in app.window.sidebar.tree.rows] == list(titles)

    app.qtbot.waitUntil(shown, timeout=PATIENCE_MS)


def place_of(app, title):
    tree = app.window.sidebar.tree
    number = app.wait(lambda: [n for n, row in enumerate(tree.rows) if row.title == title])[0]
    return tree.visualRect(tree.model().index(number, 0)).center()


def right_click(app, title):
    tree, at = app.window.sidebar.tree, place_of(app, title)
    QTest.mouseClick(tree.viewport(), Qt.MouseButton.RightButton, pos=at)
    event = QContextMenuEvent(QContextMenuEvent.Reason.Mouse, at, tree.mapToGlobal(at))
    QApplication.sendEvent(tree.viewport(), event)


def enter_name(app, name):
    app.activate(app.window)
    app.type(name)
    app.press("Return")


def test_an_old_chat_is_readable_without_a_model(app):
    app.save_chat("Trip", "Where to?", "Go to Kyoto.")
    app.click_row(app.window.sidebar.tree, "Trip")
    app.wait(lambda: app.tab and "Go to Kyoto." in app.tab.view.transcript.shown_text())


def test_renaming_reaches_the_tab_and_the_database(app):
    record = app.save_chat("Trip", "Hi")
    app.click_row(app.window.sidebar.tree, "Trip")
    app.wait(lambda: app.tab)
    app.window.sidebar.tree.setFocus()
    app.press("F2")
    app.type("Kyo")
    app.save_chat("Arrives meanwhile", "Hi")
    app.wait(lambda: len(app.chat_list.entries) == 2)
    enter_name(app, "to")
    app.wait(lambda: app.tab.title == "Kyoto")
    assert app.run(app.archive.load(record.chat.id)).chat.title == "Kyoto"
    app.wait(
        lambda: {"Kyoto", "Arrives meanwhile"} < {r.title for r in app.window.sidebar.tree.rows}
    )


def test_pinning_and_folders(app):
    app.save_chat("old", "Hi")
    app.save_chat("new", "Hi")
    right_click(app, "old")
    app.pick("Pin")
    wait_for_rows(app, "Pinned", "old", "Today", "new")
    right_click(app, "new")
    app.pick("Move to folder", "New folder")
    app.dialog(FormDialog)
    app.type("R&D")
    app.press("Return")
    wait_for_rows(app, "Pinned", "old", "Folders", "R&D", "new")
    app.click_row(app.window.sidebar.tree, "R&D")
    wait_for_rows(app, "Pinned", "old", "Folders", "R&D")
    right_click(app, "old")
    app.pick("Move to folder", "R&&D")
    app.wait(lambda: {entry.folder for entry in app.chat_list.entries.values()} == {"R&D"})
    app.activate(app.window)
    right_click(app, "R&D")
    app.pick("Rename")
    enter_name(app, "Work")
    right_click(app, "Work")
    app.pick("Remove the folder")
    wait_for_rows(app, "Pinned", "old", "Today", "new")


def test_deleting_closes_the_tab_and_can_be_undone(app):
    sidebar = app.window.sidebar
    records = [app.save_chat(title, "Hi", "Hello") for title in ("a", "b", "c")]
    wait_for_rows(app, "Today", "c", "b", "a")
    app.click_row(sidebar.tree, "a")
    app.wait(lambda: app.tab)
    app.click_row(sidebar.tree, "b", Qt.KeyboardModifier.ControlModifier)
    sidebar.tree.setFocus()
    app.press("Del")
    wait_for_rows(app, "Today", "c")
    assert app.tab is None
    app.click(sidebar.notice.button)
    wait_for_rows(app, "Today", "c", "b", "a")
    assert app.run(app.archive.load(records[0].chat.id)).messages == records[0].messages
    app.wait(lambda: app.tab and app.tab.title == "a" and app.tab.composer.editor.hasFocus())


def test_a_group_is_one_entry_that_opens_and_is_deleted_as_one(app):
    app.archive.save_group(ChatGroup("g", GroupKind.COMPARE, "Two takes", time.time()))
    ids = [app.save_chat(title, "Hi", "Hello", group_id="g").chat.id for title in ("x", "y")]
    wait_for_rows(app, "Today", "Two takes")
    app.click_row(app.window.sidebar.tree, "Two takes")
    assert app.wait(lambda: app.tab).chat_ids == ids
    app.command("chat delete")
    wait_for_rows(app)
    assert app.tab is None
    assert app.run(app.archive.summaries()) == []


def test_search_finds_chinese_and_jumps_to_the_message(app):
    sidebar = app.window.sidebar
    texts = [f"Message number {number}" for number in range(400)]
    texts[7] = "我想去京都看红叶"
    app.save_chat("Long", *texts)
    app.save_chat("Other", "Nothing here")
    app.press("Ctrl+Shift+F")
    sidebar.search.insert("京都")
    [hit] = app.wait(lambda: sidebar.hits.rows)
    assert [hit.detail[start:end] for start, end in hit.marks] == ["京都"]
    app.press("Return")
    app.wait(lambda: app.tab and texts[7] in app.tab.view.transcript.shown_text())
    assert texts[-1] not in app.tab.view.transcript.shown_text()
    app.press("Ctrl+Shift+F")
    app.type("zebra")
    app.wait(lambda: sidebar.hint.text() == "No chat has these words.")
    app.press("Esc")
    assert sidebar.tree.isVisible()


def test_ten_thousand_chats_are_sorted_under_their_headings():
    now, hour = time.time(), 3600
    entries = [Entry(str(n), f"chat {n}", now - n * hour, n == 9, "", None) for n in range(10_000)]
    rows = outline(entries, set(), {"0": 3})
    headings = [row.title for row in rows if row.is_heading]
    assert headings == ["Pinned", "Today", "Yesterday", "Last 7 days", "Last 30 days", "Older"]
    assert len(rows) == 10_000 + len(headings)
    assert (rows[1].key, rows[3].key, rows[3].color_index) == ("9", "0", 3)


def test_switching_tabs_with_ctrl_down_selects_only_the_current_chat(app):
    for title in ("one", "two", "three"):
        app.run(app.workspace.open(app.save_chat(title, "Hi").chat.id))
    wait_for_rows(app, "Today", "three", "two", "one")
    for keys in ("Ctrl+1", "Ctrl+2"):
        app.press(keys)
    tree = app.window.sidebar.tree
    assert [tree.rows[index.row()].title for index in tree.selectedIndexes()] == ["two"]


def test_the_keys_alone_step_over_headings_delete_and_undo(app):
    tree = app.window.sidebar.tree
    app.save_chat("pinned", "Hi", pinned=True)
    for title in "abc":
        app.save_chat(title, "Hi")
    wait_for_rows(app, "Pinned", "pinned", "Today", "c", "b", "a")
    app.press("Ctrl+Shift+F")
    visited = []
    for keys in ("Tab", "Home", "Up", "Down", "Up", "Down", "Down"):
        app.press(keys)
        visited.append(tree.current_row().title)
    assert visited == ["pinned", "pinned", "pinned", "c", "pinned", "c", "b"]
    app.press("Del")
    wait_for_rows(app, "Pinned", "pinned", "Today", "c", "a")
    assert tree.current_row().title == "a"
    app.press("Del")
    wait_for_rows(app, "Pinned", "pinned", "Today", "c")
    assert app.window.sidebar.notice.text() == "2 deleted"
    app.press("Ctrl+Z")
    wait_for_rows(app, "Pinned", "pinned", "Today", "c", "a")
    app.press("Tab")
    app.press("Space")
    wait_for_rows(app, "Pinned", "pinned", "Today", "c", "b", "a")
    assert tree.hasFocus()


def test_the_current_chat_is_pinned_and_filed_from_the_palette(app):
    app.save_chat("filed", "Hi", folder="Work")
    app.run(app.workspace.open(app.save_chat("loose", "Hi").chat.id))
    wait_for_rows(app, "Folders", "Work", "filed", "Today", "loose")
    app.command("chat pin")
    wait_for_rows(app, "Pinned", "loose", "Folders", "Work", "filed")
    app.command("unpin")
    app.command("move work")
    wait_for_rows(app, "Folders", "Work", "loose", "filed")


def test_a_chat_is_dragged_to_a_folder_to_the_pins_and_out_again(app):
    def drag(title, onto):
        """From where the system's own drag loop takes over."""
        viewport, left = app.window.sidebar.tree.viewport(), Qt.MouseButton.LeftButton
        app.click_row(app.window.sidebar.tree, title)
        data, at = QMimeData(), place_of(app, onto)
        data.setData(SELECTED_CHATS, b"")
        how = Qt.DropAction.MoveAction, data, left, Qt.KeyboardModifier.NoModifier
        for kind in (QDragEnterEvent, QDragMoveEvent, QDropEvent):
            QApplication.sendEvent(viewport, kind(at, *how))

    app.save_chat("a", "Hi", pinned=True)
    app.save_chat("b", "Hi", folder="Work")
    app.save_chat("c", "Hi")
    app.save_chat("x", "Hi")
    wait_for_rows(app, "Pinned", "a", "Folders", "Work", "b", "Today", "x", "c")
    drag("x", "b")
    wait_for_rows(app, "Pinned", "a", "Folders", "Work", "x", "b", "Today", "c")
    drag("x", "Pinned")
    wait_for_rows(app, "Pinned", "x", "a", "Folders", "Work", "b", "Today", "c")
    drag("x", "c")
    wait_for_rows(app, "Pinned", "a", "Folders", "Work", "b", "Today", "x", "c")


def test_an_untitled_chat_goes_by_its_draft(app):
    app.press("Ctrl+N")
    app.type("Dear  landlord")
    wait_for_rows(app, "Today", "Dear landlord")


def test_a_closed_folder_stays_closed_at_the_next_start(app):
    app.save_chat("filed", "Hi", folder="Work")
    app.click_row(app.window.sidebar.tree, "Work")
    wait_for_rows(app.restart(), "Folders", "Work")


def test_tab_goes_down_the_sidebar_in_order(app):
    app.press("Ctrl+Shift+F")
    app.press("Shift+Tab")
    assert QApplication.focusWidget().accessibleName() == "One document, many questions"
