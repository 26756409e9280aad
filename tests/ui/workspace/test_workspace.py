import asyncio
import gc
import json
import random

from PySide6.QtCore import QEvent, QPoint, Qt, QTimer
from PySide6.QtGui import QContextMenuEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication
from PySide6QtAds import CDockAreaWidget, CDockSplitter
from shiboken6 import isValid

from antiphon.core.model import LoadOptions
from tests.support.app import chat_record

LEFT = Qt.MouseButton.LeftButton


def open_saved(app, *titles):
    return [app.run(app.workspace.open(app.save_chat(title, "Hi").chat.id)) for title in titles]


def places(app):
    """The visible tabs' titles, with their column and row."""
    app.settle()
    tabs = app.workspace.visible_tabs()
    corners = {tab.title: tab.mapTo(app.window, QPoint()) for tab in tabs}
    xs, ys = (sorted({at.toTuple()[axis] for at in corners.values()}) for axis in (0, 1))
    return {title: (xs.index(at.x()), ys.index(at.y())) for title, at in corners.items()}


def header(app, tab):
    return app.workspace.docks[tab.key].header


def test_tabs_open_step_close_and_reopen_from_the_keyboard(app):
    one, two, three = open_saved(app, "one", "two", "three")
    app.press("Ctrl+Tab")
    assert app.tab is one
    app.press("Ctrl+PgUp")
    assert app.tab is three
    app.press("Ctrl+2")
    assert app.tab is two
    assert two.composer.editor.hasFocus()
    app.press("Ctrl+W")
    assert [tab.title for tab in app.workspace.tabs()] == ["one", "three"]
    app.press("Ctrl+Shift+T")
    app.wait(lambda: app.tab.title == "two")
    app.press("Ctrl+N")
    assert app.tab.title == "New chat"


def test_closing_the_last_tab_shows_the_welcome_page(app):
    app.press("Ctrl+N")
    assert not app.window.welcome.isVisible()
    app.click(header(app, app.tab).findChild(QAbstractButton))
    assert app.window.welcome.isVisible() and app.window.welcome.hasFocus()
    assert app.tab is None


def test_tabs_split_form_a_grid_and_gather(app):
    open_saved(app, "a", "b", "c", "d")
    app.press("Ctrl+\\")
    assert places(app) == {"c": (0, 0), "d": (1, 0)}
    app.press("Ctrl+G")
    assert places(app) == {"a": (0, 0), "b": (1, 0), "c": (0, 1), "d": (1, 1)}
    widths = [tab.width() for tab in app.workspace.tabs()]
    assert max(widths) - min(widths) <= 2
    assert app.window.size().toTuple() == (1280, 720)
    app.press("Ctrl+Shift+G")
    assert places(app) == {"d": (0, 0)}


def test_splitting_a_lone_tab_starts_a_chat_beside_it(app):
    open_saved(app, "a")
    app.press("Ctrl+J")
    assert places(app) == {"a": (0, 0), "New chat": (0, 1)}


def drag(app, tab, onto, across, down):
    handle = header(app, tab)
    target = onto.mapToGlobal(QPoint(int(onto.width() * across), int(onto.height() * down)))
    QTest.mousePress(handle, LEFT, pos=handle.rect().center())
    QTest.mouseMove(handle, handle.mapFromGlobal(target))
    QTest.mouseRelease(handle, LEFT, pos=handle.mapFromGlobal(target))
    return places(app)


def test_tabs_are_dragged_beside_below_and_among_others(app):
    a, b, c = open_saved(app, "a", "b", "c")
    assert drag(app, c, c, 0.9, 0.5) == {"b": (0, 0), "c": (1, 0)}
    assert drag(app, a, c, 0.5, 0.9) == {"b": (0, 0), "c": (1, 0), "a": (1, 1)}
    assert drag(app, b, b, 0.1, 0.5) == {"b": (0, 0), "c": (1, 0), "a": (1, 1)}
    assert drag(app, b, app.window.sidebar, 0.5, 0.5) == {"b": (0, 0), "c": (1, 0), "a": (1, 1)}
    assert drag(app, b, a, 0.5, 0.5) == {"c": (0, 0), "b": (0, 1)}
    assert app.tab is b


def test_a_tab_dragged_along_its_row_changes_places_and_keeps_the_focus(app):
    a, b, c = open_saved(app, "a", "b", "c")
    app.settle()
    handle = header(app, a)
    start, end = (header(app, tab).mapToGlobal(header(app, tab).rect().center()) for tab in (a, c))
    QTest.mousePress(handle, LEFT, pos=handle.mapFromGlobal(start))
    for at in ((start + end) / 2, end):
        QTest.mouseMove(handle, handle.mapFromGlobal(at))
    QTest.mouseRelease(handle, LEFT, pos=handle.mapFromGlobal(end))
    app.settle()
    assert app.workspace.tabs() == [b, c, a]
    assert a.composer.editor.hasFocus()


def test_a_click_in_a_pane_makes_its_tab_current(app):
    one, two = open_saved(app, "one", "two")
    app.press("Ctrl+G")
    app.click(one.composer.editor.viewport())
    assert app.tab is one
    assert header(app, one).property("current")
    assert not header(app, two).property("current")


def test_the_headers_menu_closes_the_other_tabs(app):
    kept, *_ = open_saved(app, "one", "two", "three")
    at = QPoint(5, 5)
    handle = header(app, kept)
    event = QContextMenuEvent(QContextMenuEvent.Reason.Mouse, at, handle.mapToGlobal(at))
    QApplication.sendEvent(handle, event)
    app.pick("Close other tabs")
    assert app.workspace.tabs() == [kept]


def test_the_header_tells_of_a_reply_under_way_and_of_one_that_ended_out_of_sight(
    app, tiny_model, gate
):
    tab = app.load(tiny_model("llama")).tab
    gate.hold()
    app.send_endless("Say hi")
    app.wait(lambda: header(app, tab).accessibleName() == "Say hi (replying)")
    app.press("Ctrl+N")
    tab.stop()
    app.wait(lambda: header(app, tab).accessibleName() == "Say hi (new reply)")
    app.click(header(app, tab))
    assert header(app, tab).accessibleName() == "Say hi"


def test_tabs_grid_and_panels_come_back_at_the_next_start(app):
    open_saved(app, "a", "b", "c")
    app.press("Ctrl+N")
    app.press("Ctrl+G")
    app.press("Ctrl+2")
    app.press("Ctrl+D")
    before = places(app)
    app.restart()
    assert places(app) == before
    assert len(before) == 4
    assert app.tab.title == "b"
    assert app.tab.composer.editor.hasFocus()
    assert not app.window.dashboard.isVisible()


def test_the_layout_is_saved_without_a_quit(app):
    tabs = open_saved(app, "a", "b")

    def saved():
        return json.loads(app.run(app.archive.window_state()) or "{}")

    app.wait(lambda: saved().get("tabs") == [tab.key for tab in tabs])
    stacked = saved()["grid"]
    app.press("Ctrl+G")
    app.wait(lambda: saved()["grid"] != stacked)


def test_a_damaged_layout_costs_only_the_layout(app, caplog):
    open_saved(app, "a")
    app.window.saved_layout.save_for_last_time()
    app.archive.save_window_state(b"\xff{")
    app.restart()
    assert app.window.welcome.isVisible()
    app.click_row(app.window.sidebar.tree, "a")
    app.wait(lambda: app.tab)
    assert "layout is damaged" in caplog.text


def test_a_hundred_tabs_come_back_and_work_with_eight_sequence_ids(app, tiny_model, gate):
    app.load(tiny_model("llama"), LoadOptions(sequences=8, pool_cells=1024))
    app.press("Ctrl+W")
    records = [chat_record(f"chat {number}", "Hi", "Hello") for number in range(100)]
    for record in records:
        app.archive.save_chat(record.chat, record.messages)
    app.window.hide()
    app.run(asyncio.gather(*(app.workspace.open(record.chat.id) for record in records)))
    app.restart()
    assert [tab.title for tab in app.workspace.tabs()] == [r.chat.title for r in records]
    assert app.window.width() <= 1280
    assert sum(bool(tab.children()) for tab in app.workspace.tabs()) == 1
    app.press("Ctrl+G")
    assert len(app.workspace.visible_tabs()) == 9
    gate.hold()
    assert app.send_endless("Sing").startswith("l")


def test_any_order_of_opening_moving_and_closing_leaves_every_tab_working(app):
    """The docking library's bindings can invalidate objects that are still in use."""
    chance = random.Random(4)
    keys = ["Ctrl+N", "Ctrl+W", "Ctrl+W", "Ctrl+\\", "Ctrl+J", "Ctrl+G", "Ctrl+Shift+G", "Ctrl+Tab"]
    for step in range(80):
        app.press(chance.choice(keys) if app.tab else "Ctrl+N")
        app.qtbot.wait(1)
        if step % 10 == 0:
            gc.collect()
        tabs = app.workspace.tabs()
        assert sorted(tab.key for tab in tabs) == sorted(app.workspace.docks)
        assert not tabs or app.tab.composer.editor.hasFocus()
        assert all(tab.view.transcript.shown_text() == "" for tab in tabs if tab.isVisible())


def test_closed_panes_leave_no_wrappers_behind(app):
    def dead_wrappers():
        gc.collect()
        kinds = CDockAreaWidget, CDockSplitter
        return sum(type(each) in kinds and not isValid(each) for each in gc.get_objects())

    app.press("Ctrl+N")
    before = dead_wrappers()
    for keys in ["Ctrl+N", "Ctrl+N", "Ctrl+G", "Ctrl+W", "Ctrl+W"] * 2:
        app.press(keys)
        app.settle()
    assert dead_wrappers() <= before


def test_a_new_tab_fills_its_pane(app):
    app.press("Ctrl+N")
    app.settle()
    assert app.tab.frame.size() == app.tab.size()
    assert app.tab.width() == app.workspace.width()


def test_the_front_tabs_header_stays_in_sight_as_it_grows_and_its_pane_narrows(app):
    *_, front, _aside = open_saved(app, *["a title that fills a header"] * 6, "x", "aside")

    def is_whole():
        return (
            header(app, front).visibleRegion().boundingRect().width() == header(app, front).width()
        )

    app.press("Ctrl+\\")
    app.settle()
    app.wait(is_whole)
    app.archive.update_chat(front.key, title="a title that is a good deal longer")
    app.wait(lambda: header(app, front).width() > 150)
    app.wait(is_whole)
    app.window.resize(app.window.width() - 150, app.window.height())
    app.settle()
    app.wait(is_whole)


def test_a_header_is_revealed_whole_before_its_row_has_been_laid_out(app):
    *_, front = open_saved(app, *["a title that fills a header"] * 6, "x")
    app.settle()
    grown, dock = header(app, front), app.workspace.docks[front.key]
    front.chat.set_title("a title that is a good deal longer")
    # The order that a busy event loop gives: the header grows, then its timer fires.
    QApplication.sendPostedEvents(grown, QEvent.Type.LayoutRequest)
    grown.adjustSize()
    [timer] = dock.findChildren(QTimer, options=Qt.FindChildOption.FindDirectChildrenOnly)
    timer.timeout.emit()
    assert grown.visibleRegion().boundingRect().width() == grown.width() > 150
