"""What the window shows while no tab is open: how to get a model, or how to start a chat."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QFrame, QLabel, QPushButton, QVBoxLayout, QWidget

from antiphon.library.starters import starters
from antiphon.ui.figures import byte_size
from antiphon.ui.models.loader import ModelLoader
from antiphon.ui.models.status import ModelProgress
from antiphon.ui.plain_text import plain_label
from antiphon.ui.theme import set_role

_WIDTH = 440
_CENTER = Qt.AlignmentFlag.AlignCenter


class Welcome(QFrame):
    def __init__(self, loader: ModelLoader) -> None:
        super().__init__()
        set_role(self, "surface")
        self._choice = loader.choice
        self.starter_button = QPushButton(self.tr("Download and start chatting"))
        self.starter_button.clicked.connect(lambda: self._choice.use_starter(starters()[0]))
        self.new_chat_button = QPushButton(self.tr("New chat"))
        for button in (self.starter_button, self.new_chat_button):
            set_role(button, "primary")
        self.file_button = QPushButton(self.tr("Open a model file…"))
        self.file_button.clicked.connect(loader.choose_file)
        self.progress = ModelProgress(self._choice)
        self._card = self._starter_card()
        logo = QLabel()
        logo.setPixmap(QApplication.windowIcon().pixmap(64))
        content = QWidget()
        content.setFixedWidth(_WIDTH)
        column = QVBoxLayout(content)
        column.setSpacing(10)
        column.addStretch(2)
        pitch = self.tr("Chat in many tabs at once, with a model that runs on this computer.")
        for label in (
            logo,
            plain_label("Antiphon", "title"),
            plain_label(pitch, "muted", wrap=True),
        ):
            label.setAlignment(_CENTER)
            column.addWidget(label)
        column.addSpacing(12)
        column.addWidget(self._card)
        column.addWidget(self.new_chat_button)
        column.addWidget(self.file_button)
        drop_hint = plain_label(self.tr("Or drop a .gguf file anywhere in this window."), "muted")
        column.addWidget(drop_hint, alignment=_CENTER)
        column.addStretch(3)
        QVBoxLayout(self).addWidget(content, alignment=Qt.AlignmentFlag.AlignHCenter)
        self._choice.changed.connect(self._refresh)
        self._refresh()

    def _starter_card(self) -> QFrame:
        starter = starters()[0]
        facts = self.tr(
            "A small model for a quick start: {size} from Hugging Face, {license} licence."
        ).format(size=byte_size(starter.download_bytes), license=starter.license)
        card = QFrame()
        set_role(card, "card")
        column = QVBoxLayout(card)
        column.setContentsMargins(16, 14, 16, 16)
        column.setSpacing(8)
        column.addWidget(plain_label(starter.name, "heading"))
        column.addWidget(plain_label(facts, "muted", wrap=True))
        column.addSpacing(4)
        column.addWidget(self.starter_button)
        column.addWidget(self.progress)
        return card

    def _refresh(self) -> None:
        has_model = self._choice.preferences.current_model is not None
        self._card.setVisible(not has_model)
        self.new_chat_button.setVisible(has_model)
        self.starter_button.setVisible(self._choice.job is None)
        self.setFocusProxy(self.new_chat_button if has_model else self.starter_button)
