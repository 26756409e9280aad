"""Stepping through matches and lighting them up."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QTextCursor
from PySide6.QtWidgets import QTextEdit

from antiphon.ui.colors import HIGHLIGHTER
from antiphon.ui.transcript.canvas import Canvas
from antiphon.ui.transcript.lines import utf16_length
from antiphon.ui.transcript.pacer import Pacer
from antiphon.ui.transcript.page import Place, Placed
from antiphon.ui.transcript.rows import CONTENT
from antiphon.ui.transcript.search import Match, Search
from antiphon.ui.transcript.section import REASONING
from antiphon.ui.transcript.selection import blocks_of

_MAX_LIT = 400


class Finder(QObject):
    # The current match's number, from 1, and how many there are.
    counted = Signal(int, int)

    def __init__(self, canvas: Canvas, pacer: Pacer) -> None:
        super().__init__(canvas)
        self._canvas, self._page, self._pacer = canvas, canvas.page, pacer
        self._search = Search()
        self._current: Match | None = None
        # Which match of its passage the current one is in the document, until it is there.
        self._sought: int | None = None
        self._found: Place | None = None
        canvas.advanced.connect(self._refresh_soon)

    def start(self, query: str) -> None:
        self._search.start(query)
        self._current = self._found = self._sought = None
        self._canvas.setExtraSelections([])
        self._refresh_soon()

    def step(self, direction: int) -> None:
        if self._current:
            self._go_to(self._search.match_at(self._search.number_of(self._current) + direction))

    def _refresh_soon(self) -> None:
        if self._search.pattern:
            self._pacer.request(self._refresh)

    def _refresh(self, deadline: float) -> bool:
        search = self._search
        if not search.pattern:
            return False
        through = search.count(self._page.entries, deadline)
        if not self._current or search.match_at(search.number_of(self._current)) != self._current:
            self._go_to(search.match_at(-1))
        self._seek(search.pattern)
        self._light(search.pattern)
        self.counted.emit(search.number_of(self._current) + 1 if self._current else 0, search.total)
        return not through

    def _go_to(self, match: Match | None) -> None:
        self._current, self._found = match, None
        if not match or not self._search.pattern or match.message >= len(self._page.entries):
            return
        view = self._canvas.view
        with view.steady():
            if match.message not in self._page.sections:
                view.go_to(Place(match.message), 0)
                self._page.page_in(match.message)
        section = self._page.sections[match.message]
        self._sought = section.reveal(self._search.pattern, match.nth, match.passage == REASONING)
        self._canvas.redraw_now()

    def _seek(self, pattern: re.Pattern[str]) -> None:
        match, page, canvas = self._current, self._page, self._canvas
        section = page.sections.get(match.message) if match else None
        if self._sought is None or not match or not section:
            return
        start = page.position_of(Place(match.message, match.passage)) or 0
        rows = list(page.rows_between(start, start + section.passages[match.passage].length - 1))
        found = list(islice(self._cursors(pattern, rows), self._sought + 1))
        if len(found) <= self._sought and not section.is_complete:
            return
        self._sought = None
        self._found = page.place_of(found[-1].selectionStart() if found else start)
        in_view = found and canvas.viewport().rect().contains(canvas.cursorRect(found[-1]))
        if self._found and not in_view:
            canvas.view.go_to(self._found, canvas.viewport().height() / 3)
            canvas.redraw_now()

    def _light(self, pattern: re.Pattern[str]) -> None:
        canvas, look = self._canvas, self._canvas.look
        current = self._found and self._page.position_of(self._found)
        height = canvas.viewport().height()
        lit = []
        for cursor in islice(self._cursors(pattern, canvas.view.rows_in(0, height)), _MAX_LIT):
            selection = QTextEdit.ExtraSelection()
            selection.cursor = cursor
            is_current = cursor.selectionStart() == current
            selection.format.setBackground(look.wash(HIGHLIGHTER, 1 if is_current else 0.28))
            if is_current:
                selection.format.setForeground(Qt.GlobalColor.black)
            lit.append(selection)
        canvas.setExtraSelections(lit)

    def _cursors(self, pattern: re.Pattern[str], rows: Sequence[Placed]) -> Iterator[QTextCursor]:
        for placed in rows:
            for block in (
                blocks_of(self._page.document, placed) if placed.row.kind in CONTENT else ()
            ):
                text = block.text()
                for match in pattern.finditer(text):
                    cursor = QTextCursor(block)
                    start = block.position() + utf16_length(text[: match.start()])
                    cursor.setPosition(start)
                    cursor.setPosition(
                        start + utf16_length(match[0]), QTextCursor.MoveMode.KeepAnchor
                    )
                    yield cursor
