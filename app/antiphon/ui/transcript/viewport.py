"""Keeping the reader's place and selection while the document changes, and paging around them."""

from collections.abc import Iterator
from contextlib import contextmanager
from time import perf_counter

from PySide6.QtCore import QObject, QPoint, QRectF, Signal
from PySide6.QtGui import QTextCursor
from PySide6.QtWidgets import QTextEdit

from antiphon.ui.transcript.page import Page, Place, Placed
from antiphon.ui.transcript.rows import Frame

# Messages and characters. A resize lays out the whole window again, which is why there is one.
_FILL_TO = (24, 16_000)
_TRIM_ABOVE = (60, 60_000)
_SCREENS_KEPT = 3


class Viewport(QObject):
    # The reader scrolled.
    moved = Signal()

    def __init__(self, editor: QTextEdit, page: Page) -> None:
        super().__init__(editor)
        self._editor, self._page, self._bar = editor, page, editor.verticalScrollBar()
        # A row, and how far below the view's top it is. None follows the end.
        self._anchor: tuple[Place, float] | None = None
        self._adjusting = False
        self._pressed = self._resumes = False
        self._bar.valueChanged.connect(self._scrolled)
        self._bar.rangeChanged.connect(self._resized)
        self._bar.sliderReleased.connect(self.moved)

    @property
    def at_end(self) -> bool:
        return self._page.reaches_end and self._bar.value() >= self._bar.maximum()

    @property
    def offset(self) -> int:
        return self._bar.value()

    def follow(self) -> None:
        self._anchor = None

    def hold(self) -> None:
        """Keeps what is at the top there, even at the end of the chat."""
        position = self._editor.cursorForPosition(QPoint(0, 0)).position()
        if place := self._page.place_of(position):
            self.pin(place)

    def pin(self, place: Place) -> None:
        """Keeps a place where it is in the view."""
        if (top := self._line_top(place)) is not None:
            self._anchor = (place, top)

    def keep_in_view(self, place: Place, below_top: float) -> None:
        """Pins a place, and brings it back first if it has left by the top."""
        self._anchor = (place, max(self._line_top(place) or 0, below_top))

    def press(self) -> None:
        """While a mouse button is down, following would drag the text from under the pointer."""
        self._pressed, self._resumes = True, self._anchor is None
        self.hold()

    def release(self) -> None:
        if self._pressed and self._resumes and not self._editor.textCursor().hasSelection():
            self.follow()
        self._pressed = False
        self.moved.emit()

    def go_to(self, place: Place, below_top: float) -> None:
        self._anchor = (place, below_top)

    def set_caret(self, cursor: QTextCursor) -> None:
        """Without Qt's scrolling to it."""
        with self._unnoticed():
            self._editor.setTextCursor(cursor)

    def box(self, position: int) -> QRectF:
        """The lines of the block at a position, in the coordinates of the view."""
        block = self._page.document.findBlock(position)
        box = self._page.document.documentLayout().blockBoundingRect(block)
        return box.translated(0, block.layout().boundingRect().top() - self._bar.value())

    def rows_in(self, top: float, bottom: float) -> list[Placed]:
        first, last = (
            self._editor.cursorForPosition(QPoint(0, int(y))).position() for y in (top, bottom)
        )
        return list(self._page.rows_between(first - 1, last + 1))

    def advance(self, frame: Frame, deadline: float, opening: bool = False) -> bool:
        """Draws and pages until the deadline, and answers whether there is more to do."""
        if not self._page.entries:
            self.follow()
            return False
        while True:
            with self.steady():
                self._page_in_anchor()
                complete = self._page.draw(frame, deadline)
            if perf_counter() > deadline:
                return True
            with self.steady():
                paged = self._turn_page(opening)
            if not paged:
                break
        # What is selected would be carried out of sight.
        is_selecting = self._pressed or self._editor.textCursor().hasSelection()
        if complete and self.at_end and not is_selecting:
            self.follow()
        return not complete

    @contextmanager
    def steady(self) -> Iterator[None]:
        """Edits made inside leave the view and the selection where the reader had them."""
        cursor = self._editor.textCursor()
        ends = (cursor.anchor(), cursor.position())
        places = [
            self._page.place_of(end) for end in ends if cursor.hasSelection() or self._pressed
        ]
        with self._unnoticed():
            yield
            self._select([place and self._page.position_of(place) for place in places])
            # Qt lays out lazily and tells the scroll bar later still.
            height = self._page.document.documentLayout().documentSize().height()
            self._bar.setMaximum(max(0, round(height) - self._editor.viewport().height()))

    @contextmanager
    def _unnoticed(self) -> Iterator[None]:
        """Scrolling that happens inside is not the reader's, and is undone."""
        nested, self._adjusting = self._adjusting, True
        try:
            yield
            if not nested:
                self._restore()
        finally:
            self._adjusting = nested

    def _select(self, ends: list[int | None]) -> None:
        cursor = self._editor.textCursor()
        match ends:
            case [int(anchor), int(end)] if (anchor, end) != (cursor.anchor(), cursor.position()):
                cursor.setPosition(anchor)
                cursor.setPosition(end, QTextCursor.MoveMode.KeepAnchor)
                self._editor.setTextCursor(cursor)

    def _page_in_anchor(self) -> None:
        page, last = self._page, len(self._page.entries) - 1
        if self._anchor and self._anchor[0].message > last:
            self.follow()
        wanted = self._anchor[0].message if self._anchor else last
        if page.sections and wanted - page.window.stop < 8:
            for index in range(page.window.stop, wanted):
                page.page_in(index)
        page.page_in(wanted)

    def _turn_page(self, opening: bool) -> bool:
        page, bar, window = self._page, self._bar, self._page.window
        # The handle would jump away from the pointer.
        if bar.isSliderDown():
            return False
        screen = self._editor.viewport().height()
        size = (len(window), page.document.characterCount())
        roomy = not opening and size[0] < _FILL_TO[0] and size[1] < _FILL_TO[1]
        ahead = 1 if opening else screen
        if not page.reaches_end and (roomy or bar.maximum() - bar.value() < ahead):
            page.page_in(window.stop)
        elif window.start and (roomy or bar.value() < ahead):
            page.page_in(window.start - 1)
        elif size[0] > _TRIM_ABOVE[0] or size[1] > _TRIM_ABOVE[1]:
            return self._trim(screen * _SCREENS_KEPT)
        else:
            return False
        return True

    def _trim(self, distance: int) -> bool:
        page, window, cursor = self._page, self._page.window, self._editor.textCursor()
        second, last = page.start_of(window.start + 1), page.start_of(window.stop - 1)
        selected = cursor.hasSelection()
        if self.box(second).top() < -distance and not (
            selected and cursor.selectionStart() < second
        ):
            page.page_out(window.start)
        elif self.box(last).top() > distance and not (selected and cursor.selectionEnd() > last):
            page.page_out(window.stop - 1)
        return page.window != window

    def _scrolled(self) -> None:
        if self._adjusting:
            return
        if self.at_end and not self._pressed:
            self.follow()
        else:
            self.hold()
        self.moved.emit()

    def _line_top(self, place: Place) -> float | None:
        position = self._page.position_of(place)
        if position is None:
            return None
        cursor = QTextCursor(self._page.document)
        cursor.setPosition(position)
        return self._editor.cursorRect(cursor).top()

    def _resized(self) -> None:
        with self._unnoticed():
            self._bar.setEnabled(self._bar.maximum() > 0)

    def _restore(self) -> None:
        if self._anchor is None:
            self._bar.setValue(self._bar.maximum())
        elif (top := self._line_top(self._anchor[0])) is not None:
            self._bar.setValue(round(self._bar.value() + top - self._anchor[1]))
