import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest


@pytest.fixture(autouse=True)
def _stalls_last(monkeypatch):
    """The tests hold downloads by stalling them."""
    monkeypatch.setattr("antiphon.library.hub.connection.STALL_S", 3600)


@pytest.fixture
def open_screen(unstarted_app):
    """Opens the Models screen from the top bar, at the tab with this number."""

    def open_at(tab=0):
        app = unstarted_app
        app.click(app.window.library.button)
        screen = app.window.library.screen
        app.activate(screen)
        app.click(screen.tabs.button(tab))
        return screen

    return open_at


@pytest.fixture
def click_cell(unstarted_app):
    def click(table, text):
        def places():
            rows = enumerate(table.rows)
            return [
                (r, c) for r, row in rows for c, cell in enumerate(row.cells) if cell.text == text
            ]

        at = table.visualRect(table.model().index(*unstarted_app.wait(places)[0])).center()
        QTest.mouseClick(table.viewport(), Qt.MouseButton.LeftButton, pos=at)

    return click
