"""One pane of a comparison."""

from PySide6.QtCore import QSize
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QPushButton, QWidget

from antiphon.services.chats.open_chat import OpenChat
from antiphon.services.chats.open_chats import OpenChats
from antiphon.ui.chat.chat_view import ChatView
from antiphon.ui.controls import column, icon_button, row
from antiphon.ui.plain_text import ElidedLabel, plain_label, plain_tooltip
from antiphon.ui.theme import Theme, set_role


class CompareColumn(QWidget):
    def __init__(self, chat: OpenChat, chats: OpenChats, theme: Theme) -> None:
        super().__init__()
        self.chat = chat
        self._theme = theme
        self.letter = plain_label(role="heading")
        self.difference = ElidedLabel(role="muted")
        self.keep_button = QPushButton(self.tr("Keep"))
        self.keep_button.setToolTip(plain_tooltip(self.tr("Go on with this one in a normal tab")))
        set_role(self.keep_button, "chip")
        self.settings_button = icon_button(theme.icon("sliders-horizontal"), self.tr("Settings"))
        self.remove_button = icon_button(theme.icon("x"), self.tr("Remove this pane"))
        self.view = ChatView(chat, chats, theme)
        self.view.transcript.set_empty_text(
            "", self.tr("Give this pane its own preset, system prompt, seed or model.")
        )
        buttons = self.keep_button, self.settings_button, self.remove_button
        top = row(self.letter, self.difference, *buttons, grow=self.difference)
        top.setContentsMargins(10, 7, 4, 2)
        self.difference.setContentsMargins(4, 0, 0, 0)
        self.setLayout(column(top, self.view, grow=self.view, spacing=0))

    def describe(self, letter: str, difference: str, can_remove: bool) -> None:
        self.letter.setText(letter)
        self.difference.setText(difference)
        self.difference.setToolTip(plain_tooltip(difference))
        self.keep_button.setVisible(self.chat.tree.leaf_id is not None)
        self.remove_button.setVisible(can_remove)
        for button, name in (
            (self.keep_button, self.tr("Keep pane {letter}")),
            (self.settings_button, self.tr("Settings of pane {letter}")),
            (self.remove_button, self.tr("Remove pane {letter}")),
        ):
            button.setAccessibleName(name.format(letter=letter))

    def minimumSizeHint(self) -> QSize:
        return QSize(0, 180)

    def sizeHint(self) -> QSize:
        return self.minimumSizeHint()

    def paintEvent(self, _event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(
                6, 0, self.width() - 12, 2, self._theme.tab_color(self.chat.color_index)
            )
