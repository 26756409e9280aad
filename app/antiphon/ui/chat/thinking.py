"""The thinking switch, for models whose template has one."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import QCoreApplication, Qt
from PySide6.QtWidgets import QMenu, QToolButton

from antiphon.core.chat import ChatSettings
from antiphon.services.chats.chat_models import ChatModels
from antiphon.services.chats.open_chat import OpenChat
from antiphon.ui.controls import pop_up_above
from antiphon.ui.plain_text import plain_tooltip
from antiphon.ui.theme import Theme


def thinking_captions() -> dict[bool | None, str]:
    return {
        None: QCoreApplication.translate("Thinking", "Thinking: as the model prefers"),
        True: QCoreApplication.translate("Thinking", "Thinking: on"),
        False: QCoreApplication.translate("Thinking", "Thinking: off"),
    }


def thinking_words(thinking: bool | None) -> str:
    """The default needs none."""
    return "" if thinking is None else thinking_captions()[thinking]


def can_switch_thinking(settings: ChatSettings, models: ChatModels) -> bool:
    """Until the model is loaded, only a switch that has been set is known to exist."""
    model = models.info_for(settings)
    return model.can_switch_thinking if model else settings.thinking is not None


class ThinkingButton(QToolButton):
    def __init__(self, chat: OpenChat, models: ChatModels, theme: Theme) -> None:
        super().__init__()
        self._chat, self._models, self._theme = chat, models, theme
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.clicked.connect(self._open_menu)
        chat.changed.connect(self.refresh)
        models.changed.connect(self.refresh)

    def refresh(self) -> None:
        """Comes after it has a parent, since it may show itself."""
        settings = self._chat.settings
        icon = {
            None: ("lightbulb", "muted"),
            True: ("lightbulb-fill", "accent"),
            False: ("lightning", "accent"),
        }[settings.thinking]
        self.setIcon(self._theme.icon(*icon))
        self.setAccessibleName(thinking_captions()[settings.thinking])
        self.setToolTip(plain_tooltip(self.accessibleName()))
        self.setVisible(can_switch_thinking(settings, self._models))

    def _open_menu(self) -> None:
        menu = QMenu(self)
        for thinking, caption in thinking_captions().items():
            item = menu.addAction(caption, partial(self._choose, thinking))
            item.setCheckable(True)
            item.setChecked(thinking is self._chat.settings.thinking)
        pop_up_above(menu, self)

    def _choose(self, thinking: bool | None) -> None:
        self._chat.set_settings(replace(self._chat.settings, thinking=thinking, preset_name=""))
