"""The field in which messages are typed."""

import math
from pathlib import Path

from PySide6.QtCore import QEvent, QMimeData, Qt, Signal
from PySide6.QtGui import (
    QFontMetricsF,
    QImage,
    QInputMethodEvent,
    QKeyEvent,
    QResizeEvent,
    QTextCursor,
)
from PySide6.QtWidgets import QPlainTextEdit

from antiphon.services.chats.draft import Draft
from antiphon.ui.controls import zoomed_font
from antiphon.ui.theme import Theme, set_role

# A longer paste becomes an attachment, which can be previewed and does not slow typing.
LONGEST_PASTE = 20_000


def local_files(data: QMimeData) -> list[Path]:
    return [Path(url.toLocalFile()) for url in data.urls() if url.isLocalFile()]


class Editor(QPlainTextEdit):
    """Grows with its text. It is rewritten only when the draft was changed from elsewhere."""

    submitted = Signal()
    files_pasted = Signal(object)  # list[Path]
    long_text_pasted = Signal(str)
    picture_pasted = Signal(QImage)

    def __init__(self, draft: Draft, theme: Theme) -> None:
        super().__init__(draft.text)
        self.enter_sends = True
        self.takes_attachments = True
        self._draft = draft
        self._theme = theme
        self._composing = False
        self._fewest_lines, self._most_pixels = 1, 160
        set_role(self, "bare")
        self.setTabChangesFocus(True)
        self.setAcceptDrops(False)
        self.moveCursor(QTextCursor.MoveOperation.End)
        self.textChanged.connect(self._write_draft)
        draft.text_changed.connect(self._read_draft)
        self.document().documentLayout().documentSizeChanged.connect(self._fit)
        theme.changed.connect(self._zoom)
        self._zoom()

    def set_fewest_lines(self, lines: int) -> None:
        self._fewest_lines = lines
        self._fit()

    def set_most_pixels(self, pixels: int) -> None:
        self._most_pixels = pixels
        self._fit()

    def inputMethodEvent(self, event: QInputMethodEvent) -> None:
        self._composing = bool(event.preeditString())
        super().inputMethodEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        modifiers = event.modifiers() & ~Qt.KeyboardModifier.KeypadModifier
        if event.key() not in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            super().keyPressEvent(event)
        elif self._composing:
            event.accept()
        elif modifiers == Qt.KeyboardModifier.ControlModifier or (
            self.enter_sends and not modifiers
        ):
            self.submitted.emit()
        else:
            self.insertPlainText("\n")
            self.ensureCursorVisible()

    def canInsertFromMimeData(self, source: QMimeData) -> bool:
        return source.hasUrls() or source.hasImage() or super().canInsertFromMimeData(source)

    def insertFromMimeData(self, source: QMimeData) -> None:
        if not self.takes_attachments:
            super().insertFromMimeData(source)
        elif files := local_files(source):
            self.files_pasted.emit(files)
        elif len(source.text()) > LONGEST_PASTE:
            self.long_text_pasted.emit(source.text())
        # A browser's picture comes with its address, and a spreadsheet's text with a picture.
        elif source.hasImage() and (source.hasUrls() or not source.text()):
            self.picture_pasted.emit(source.imageData())
        else:
            super().insertFromMimeData(source)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.ensureCursorVisible()

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() in (QEvent.Type.FontChange, QEvent.Type.StyleChange):
            self._fit()

    def _text(self) -> str:
        """`toPlainText` would turn no-break spaces into ordinary ones."""
        return self.document().toRawText().replace("\u2029", "\n")

    def _write_draft(self) -> None:
        self._draft.set_text(self._text())

    def _read_draft(self) -> None:
        if self._draft.text != self._text():
            # Through a cursor, so that Undo brings back what was sent.
            cursor = self.textCursor()
            cursor.select(QTextCursor.SelectionType.Document)
            cursor.insertText(self._draft.text)

    def _zoom(self) -> None:
        # The viewport draws the placeholder, and under a style sheet it inherits no font.
        for part in (self, self.viewport()):
            part.setFont(zoomed_font(self._theme))

    def _fit(self) -> None:
        spacing = math.ceil(QFontMetricsF(self.font()).lineSpacing()) + 1
        margins = self.contentsMargins()
        around = margins.top() + margins.bottom() + 2 * int(self.document().documentMargin())
        wanted = max(self._fewest_lines, int(self.document().size().height()))
        lines = max(1, min(wanted, self._most_pixels // spacing))
        self.setFixedHeight(lines * spacing + around)
