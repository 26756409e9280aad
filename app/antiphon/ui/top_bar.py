"""The window's first row: menus, the model, and the commands that are used most."""

from PySide6.QtCore import QSize
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QFrame, QHBoxLayout, QPushButton, QSizePolicy, QToolButton, QWidget

from antiphon.ui.menus import Menus
from antiphon.ui.models.status import ModelStatus
from antiphon.ui.theme import Theme


def top_bar(
    theme: Theme, menus: Menus, status: ModelStatus, library: QWidget, api_sign: QWidget
) -> QFrame:
    bar = QFrame()
    bar.setObjectName("topBar")
    menus.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
    row = QHBoxLayout(bar)
    row.setContentsMargins(8, 5, 8, 6)
    row.setSpacing(4)
    row.addWidget(_button(theme, menus.sidebar, "chats"))
    row.addWidget(menus)
    row.addSpacing(12)
    row.addWidget(status, 1)
    row.addWidget(library)
    row.addWidget(api_sign)
    row.addWidget(_button(theme, menus.palette_action, "command"))
    row.addWidget(_button(theme, menus.grid, "squares-four"))
    row.addWidget(_button(theme, menus.dashboard, "activity"))
    row.addWidget(_button(theme, menus.settings, "gear-six"))
    return bar


def starting_buttons(theme: Theme, menus: Menus) -> QWidget:
    new_chat = QPushButton(theme.icon("plus", "text"), menus.new_chat.text())
    new_chat.clicked.connect(menus.new_chat.trigger)
    buttons = QWidget()
    row = QHBoxLayout(buttons)
    row.setContentsMargins(0, 0, 0, 0)
    row.setSpacing(4)
    row.addWidget(new_chat, 1)
    row.addWidget(_button(theme, menus.compare, "columns"))
    row.addWidget(_button(theme, menus.questions, "list-bullets"))
    return buttons


def _button(theme: Theme, action: QAction, icon: str) -> QToolButton:
    keys = action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
    action.setIcon(theme.icon(icon))
    action.setIconVisibleInMenu(False)
    action.setToolTip(f"{action.iconText()} ({keys})")
    button = QToolButton()
    button.setDefaultAction(action)
    button.setAccessibleName(action.iconText())
    button.setIconSize(QSize(18, 18))
    return button
