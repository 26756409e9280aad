"""Showing titles, names and model output as text, where Qt would look for markup."""

import html

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QLabel

from antiphon.ui.theme import set_role

_LONGEST_TOOLTIP_LINE = 80


def plain_label(text: str = "", role: str = "", *, wrap: bool = False) -> QLabel:
    label = QLabel()
    label.setTextFormat(Qt.TextFormat.PlainText)
    label.setText(text)
    label.setWordWrap(wrap)
    set_role(label, role)
    return label


def plain_tooltip(text: str) -> str:
    """Tooltips have no plain mode, so the text is made into markup that shows it as it is."""
    # Qt wraps markup into as narrow a box as it can, which suits only long text.
    is_short = all(len(line) <= _LONGEST_TOOLTIP_LINE for line in text.splitlines())
    wrapping = "pre" if is_short else "pre-wrap"
    return f'<div style="white-space:{wrapping}">{html.escape(text)}</div>' if text else ""


def plain_caption(text: str) -> str:
    """For buttons, menus and tab bars, where & marks a mnemonic and a tab starts a shortcut."""
    return " ".join(text.split()).replace("&", "&&")


class ElidedLabel(QLabel):
    """One line of plain text that ends in an ellipsis rather than widen its layout."""

    def __init__(self, text: str = "", role: str = "") -> None:
        super().__init__()
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setText(text)
        set_role(self, role)

    def minimumSizeHint(self) -> QSize:
        return QSize(0, super().minimumSizeHint().height())

    def paintEvent(self, _event: QPaintEvent) -> None:
        area = self.contentsRect()
        text = self.fontMetrics().elidedText(self.text(), Qt.TextElideMode.ElideRight, area.width())
        with QPainter(self) as painter:
            painter.drawText(area, self.alignment() | Qt.TextFlag.TextSingleLine, text)
