"""An attachment as the model reads it, and the choice of its pages."""

from PySide6.QtWidgets import QDialog, QPlainTextEdit, QPushButton, QSpinBox, QWidget

from antiphon.core.chat import Attachment
from antiphon.services.chats.attaching import Attaching
from antiphon.services.chats.gauge import Fill, Gauge
from antiphon.ui.chat.attachment_words import blank_page_words, size_words
from antiphon.ui.controls import column, row
from antiphon.ui.plain_text import ElidedLabel, plain_label
from antiphon.ui.theme import set_role

# Laying out more would freeze the window.
_SHOWN_CHARACTERS = 50_000


class TextPreview(QDialog):
    def __init__(self, attachment: Attachment, parent: QWidget) -> None:
        super().__init__(parent)
        self._attachment = attachment
        self.setWindowTitle(self.tr("Attachment"))
        self.name = ElidedLabel(attachment.name, "heading")
        self.text = QPlainTextEdit(readOnly=True, tabChangesFocus=True)
        self.text.setAccessibleName(self.tr("The text that the model will read"))
        self.size_label = plain_label()
        self.remarks = plain_label(role="muted", wrap=True)
        done = QPushButton(self.tr("Done"), default=True)
        set_role(done, "primary")
        done.clicked.connect(self.accept)
        self._top = row(self.name, grow=self.name, spacing=8)
        bottom = row(self.size_label, done, grow=self.size_label)
        layout = column(self._top, self.text, self.remarks, bottom, spacing=10)
        layout.setContentsMargins(16, 14, 16, 14)
        self.setLayout(layout)
        self.resize(680, 520)
        self._show_text()
        self._show_size(None)

    def _show_text(self, remarks: str = "") -> None:
        text = self._attachment.text
        self.text.setPlainText(text[:_SHOWN_CHARACTERS])
        if len(text) > _SHOWN_CHARACTERS:
            remarks += " " + self.tr(
                "The preview ends after {shown} characters. All {count} are attached."
            ).format(shown=f"{_SHOWN_CHARACTERS:,}", count=f"{len(text):,}")
        self.remarks.setText(remarks.strip())
        self.remarks.setVisible(bool(remarks))

    def _show_size(self, fill: Fill | None) -> None:
        words, role = size_words(self._attachment, fill)
        self.size_label.setText(words)
        set_role(self.size_label, role)


class Preview(TextPreview):
    """Of an attachment not yet sent. A change of pages applies at once, and its count follows."""

    def __init__(
        self, attachment: Attachment, attaching: Attaching, gauge: Gauge, parent: QWidget
    ) -> None:
        super().__init__(attachment, parent)
        self._attaching = attaching
        self._gauge = gauge
        excerpt = attaching.excerpt_of(attachment)
        pages = len(excerpt.document.pages)
        self.name.setText(excerpt.document.name)
        self.first_page = self._page_box(self.tr("First page"), excerpt.first_page, pages)
        self.last_page = self._page_box(self.tr("Last page"), excerpt.last_page, pages)
        if pages > 1:
            words = self.tr("Pages"), self.tr("to"), self.tr("of {count}").format(count=pages)
            start, to, total = map(plain_label, words)
            self._top.addLayout(row(start, self.first_page, to, self.last_page, total, spacing=8))
            self.first_page.setFocus()
        gauge.changed.connect(self._follow_gauge)
        self._show_pages()

    def _page_box(self, name: str, page: int, pages: int) -> QSpinBox:
        box = QSpinBox(minimum=1, maximum=pages, value=page)
        box.setKeyboardTracking(False)
        box.setAccessibleName(name)
        box.valueChanged.connect(lambda: self._choose(box))
        return box

    def _choose(self, moved: QSpinBox) -> None:
        if self.first_page.value() > self.last_page.value():
            other = self.last_page if moved is self.first_page else self.first_page
            other.setValue(moved.value())
        self._attachment = self._attaching.choose_pages(
            self._attachment, self.first_page.value(), self.last_page.value()
        )
        self._show_pages()

    def _show_pages(self) -> None:
        self._show_text(blank_page_words(self._attaching.excerpt_of(self._attachment).blank_pages))
        self._follow_gauge()

    def _follow_gauge(self) -> None:
        self._show_size(self._gauge.fill)
