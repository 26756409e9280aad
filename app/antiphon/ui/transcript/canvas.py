"""The text widget: it keeps the document drawn and paints what lies under the text."""

from collections.abc import Sequence
from time import perf_counter

from PySide6.QtCore import QEvent, QMimeData, QRectF, QSize, Qt, QTimer, Signal
from PySide6.QtGui import QFontMetricsF, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QFrame, QTextBrowser

from antiphon.ui.theme import Theme
from antiphon.ui.transcript.decor import Boxed
from antiphon.ui.transcript.entry import BranchEntry
from antiphon.ui.transcript.look import Look
from antiphon.ui.transcript.pacer import Pacer
from antiphon.ui.transcript.page import Page
from antiphon.ui.transcript.rows import Frame
from antiphon.ui.transcript.selection import text_between
from antiphon.ui.transcript.viewport import Viewport

# What a click may spend so that its result is there at the next paint.
_AT_ONCE_S = 0.02
# Qt wraps a whole document anew for each width, so a longer one waits until the drag rests.
_QUICK_TO_WRAP_CHARS = 30_000
_DRAG_REST_MS = 150


class Canvas(QTextBrowser):
    # The document, or the part of it in view, may have changed.
    advanced = Signal()

    def __init__(self, theme: Theme, pacer: Pacer) -> None:
        super().__init__()
        self._theme, self._pacer = theme, pacer
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setOpenLinks(False)
        self.setAcceptDrops(False)
        self.setUndoRedoEnabled(False)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        # Always there, so that the text does not reflow when it first needs one.
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.verticalScrollBar().setStyleSheet("::handle:disabled { background: transparent; }")
        self.verticalScrollBar().setEnabled(False)
        self.page = Page(self.document(), pacer.typesetter)
        self.view = Viewport(self, self.page)
        self.view.moved.connect(self.redraw_soon)
        self.look = Look(theme, self.devicePixelRatioF())
        self._margin = 0
        self._drag = QTimer(self, singleShot=True, interval=_DRAG_REST_MS)
        self._drag.timeout.connect(self._rewrap)
        self.is_settled = True
        theme.changed.connect(self._restyle)

    def show_entries(self, entries: Sequence[BranchEntry]) -> None:
        with self.view.steady():
            self.page.set_entries(entries)
        self.redraw_now()

    def use_caret(self, wanted: bool) -> None:
        """It would blink for no reason at someone who reads with the mouse."""
        flags = Qt.TextInteractionFlag.TextBrowserInteraction
        caret = Qt.TextInteractionFlag.TextSelectableByKeyboard
        self.setTextInteractionFlags(flags | caret if wanted else flags)

    def redraw_soon(self) -> None:
        self.is_settled = False
        if self.isVisible():
            self._pacer.request(self._advance)

    def redraw_now(self) -> None:
        """Fills the view, and leaves the rest of the window for later."""
        if self.isVisible():
            self._advance(perf_counter() + _AT_ONCE_S, opening=True)
            self.viewport().update()
        self.redraw_soon()

    def boxed_rows(self, top: float, bottom: float) -> list[Boxed]:
        boxed = []
        for placed in self.view.rows_in(top, bottom):
            row = placed.row
            box = self.view.box(placed.start + 1 if row.grid else placed.start)
            if row.grid:
                box = box.united(self.view.box(placed.end - 2)).adjusted(0, -6, 0, 6)
            left, right = row.indents
            box = QRectF(self._margin + left, box.top(), self._width - left - right, box.height())
            marked = not row.grid and any(level.marker for level in row.nesting)
            layout = self.document().findBlock(placed.start).layout() if marked else None
            ascent = layout.lineAt(0).ascent() if layout and layout.lineCount() else self.look.em
            boxed.append(Boxed(placed, box, box.top() + ascent))
        return boxed

    def createMimeDataFromSelection(self) -> QMimeData:
        # One made in Python would crash the exit, if the clipboard still held it by then.
        cursor, data = self.textCursor(), super().createMimeDataFromSelection()
        # Qt fills in its rich formats at the first read, and only then can they be cleared.
        data.text()
        data.clear()
        data.setText(text_between(self.page, cursor.selectionStart(), cursor.selectionEnd()))
        return data

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._fit()
        self.redraw_now()

    def resizeEvent(self, event: QResizeEvent) -> None:
        # Told of no change in width, Qt only adjusts the scroll bar.
        with self.view.steady():
            super().resizeEvent(QResizeEvent(event.size(), event.size()))
        if self.document().characterCount() > _QUICK_TO_WRAP_CHARS:
            self._drag.start()
            self.redraw_soon()
        else:
            self._rewrap()

    def event(self, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.DevicePixelRatioChange, QEvent.Type.LanguageChange):
            self._restyle()
        return super().event(event)

    @property
    def _wrapped_at(self) -> int:
        return round(self.document().textWidth())

    @property
    def _width(self) -> int:
        return max(self.look.em * 4, self._wrapped_at - 2 * self._margin)

    def _advance(self, deadline: float, opening: bool = False) -> bool:
        if not self.isVisible():
            return False
        height = self.document().size().height()
        more = self.view.advance(Frame(self.look, self._width), deadline, opening)
        # Qt repaints the lines that changed, but a panel's edge lies outside them.
        if self.document().size().height() != height:
            self.viewport().update()
        self.is_settled = not (more or self._drag.isActive())
        self.advanced.emit()
        return more

    def _rewrap(self) -> None:
        with self.view.steady():
            if self._wrapped_at != self.viewport().width():
                super().resizeEvent(QResizeEvent(self.viewport().size(), QSize()))
            self._fit()
        self.redraw_soon()

    def _restyle(self) -> None:
        self.look = Look(self._theme, self.devicePixelRatioF())
        with self.view.steady():
            self._fit()
        self.redraw_now()

    def _fit(self) -> None:
        look, document = self.look, self.document()
        # Only empty blocks use it, and each kind of row sets a least height that is more.
        if document.defaultFont() != (font := look.font(0.6)):
            document.setDefaultFont(font)
            self.setTabStopDistance(QFontMetricsF(look.font(0.9, code=True)).averageCharWidth() * 4)
        self.verticalScrollBar().setSingleStep(look.px(1.6))
        if (margin := look.side_margin(self._wrapped_at)) != self._margin:
            self._margin = margin
            form = document.rootFrame().frameFormat()
            form.setLeftMargin(margin)
            form.setRightMargin(margin)
            document.rootFrame().setFrameFormat(form)
