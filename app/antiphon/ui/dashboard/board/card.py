"""The frame around each part of the full dashboard."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QHBoxLayout, QVBoxLayout

from antiphon.ui.plain_text import ElidedLabel, plain_label
from antiphon.ui.theme import set_role


class Card(QFrame):
    def __init__(self) -> None:
        super().__init__()
        set_role(self, "card")
        self.title = plain_label(role="section")
        self.summary = ElidedLabel(role="muted")
        self.summary.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.heading = QHBoxLayout()
        self.heading.addWidget(self.title)
        self.heading.addWidget(self.summary, 1)
        self.column = QVBoxLayout(self)
        self.column.setContentsMargins(12, 7, 12, 8)
        self.column.setSpacing(4)
        self.column.addLayout(self.heading)

    def name(self, title: str) -> None:
        self.title.setText(title)
        self.setAccessibleName(title)
