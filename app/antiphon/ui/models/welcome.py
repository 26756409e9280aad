"""What the window shows while no tab is open: how to get a model, or how to start a chat."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QApplication,
    QFrame,
    QHBoxLayout,
    QLabel,
    QPushButton,
    QVBoxLayout,
    QWidget,
)

from antiphon.ui.library.entrance import LibraryEntrance
from antiphon.ui.library.first_models import FirstModels
from antiphon.ui.library.words import button
from antiphon.ui.models.status import ModelProgress
from antiphon.ui.plain_text import plain_label
from antiphon.ui.theme import Theme, set_role

_WIDTH = 480
_CENTER = Qt.AlignmentFlag.AlignCenter


class Welcome(QFrame):
    def __init__(self, theme: Theme, library: LibraryEntrance) -> None:
        super().__init__()
        set_role(self, "surface")
        self._choice = library.loader.choice
        self.offers = FirstModels(theme, library)
        self.progress = ModelProgress(self._choice)
        self.new_chat_button = QPushButton(self.tr("New chat"))
        set_role(self.new_chat_button, "primary")
        self.library_button = button(self.tr("All models…"), library.show_local)
        self.discover_button = button(self.tr("Discover…"), library.show_discover)
        self.file_button = button(self.tr("Open a model file…"), library.loader.choose_file)
        self._lay_out()
        self._choice.changed.connect(self._refresh)
        self._refresh()

    def _lay_out(self) -> None:
        logo = QLabel()
        logo.setPixmap(QApplication.windowIcon().pixmap(48))
        brand = QHBoxLayout()
        brand.addStretch()
        brand.addWidget(logo)
        brand.addWidget(plain_label("Antiphon", "title"))
        brand.addStretch()
        others = QHBoxLayout()
        for each in (self.library_button, self.discover_button, self.file_button):
            others.addWidget(each)
        pitch = self.tr("Chat in many tabs at once, with a model that runs on this computer.")
        drop_hint = self.tr("Or drop a .gguf file anywhere in this window.")
        content = QWidget()
        content.setFixedWidth(_WIDTH)
        column = QVBoxLayout(content)
        column.setSpacing(10)
        column.addStretch(2)
        column.addLayout(brand)
        column.addWidget(plain_label(pitch, "muted"), alignment=_CENTER)
        column.addSpacing(6)
        for part in (self.offers, self.progress, self.new_chat_button):
            column.addWidget(part)
        column.addLayout(others)
        column.addWidget(plain_label(drop_hint, "muted"), alignment=_CENTER)
        column.addStretch(3)
        QVBoxLayout(self).addWidget(content, alignment=Qt.AlignmentFlag.AlignHCenter)

    def _refresh(self) -> None:
        has_model = self._choice.preferences.current_model is not None
        self.offers.setVisible(not has_model and self._choice.job is None)
        self.new_chat_button.setVisible(has_model)
        self.setFocusProxy(self.new_chat_button if has_model else self.offers)
