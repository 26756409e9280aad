"""The layout of a tab."""

from collections.abc import Callable

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QMenu, QToolButton, QWidget

from antiphon.services.chats.open_chat import OpenChat
from antiphon.services.chats.open_chats import OpenChats
from antiphon.ui.chat.command import SECTION_STARTS, Command, CommandAction, Offer
from antiphon.ui.chat.composer import Composer
from antiphon.ui.chat.context_meter import ContextMeter
from antiphon.ui.chat.footer import Footer
from antiphon.ui.chat.settings_panel import SettingsPanel
from antiphon.ui.controls import column, icon_button, pop_up_above, row
from antiphon.ui.theme import Theme

_PANEL_WIDTH = 290
_ROOM_FOR_BOTH = 620
# These have a button of their own, or make sense only as keys.
_NOT_IN_MENU = (
    Command.STOP,
    Command.ATTACH,
    Command.SETTINGS,
    Command.FIND_NEXT,
    Command.FIND_PREVIOUS,
    Command.GO_TO_COMPOSER,
    Command.GO_TO_MESSAGES,
)


class TabFrame(QWidget):
    """The settings panel opens beside the rest, or in its place where the tab is narrow."""

    submitted = Signal()
    stop_requested = Signal()
    panel_closed = Signal()
    fix_requested = Signal(object)  # Problem

    composer: Composer
    meter: ContextMeter
    settings_button: QToolButton
    menu_button: QToolButton

    def __init__(
        self, body: QWidget, chats: OpenChats, theme: Theme, offer: Callable[[], Offer]
    ) -> None:
        super().__init__()
        self.panel: SettingsPanel | None = None
        self.footer = Footer()
        self._chats = chats
        self._theme = theme
        self._offer = offer
        self._chat: OpenChat | None = None
        self._main = QWidget()
        self._main.setLayout(column(body, self.footer, grow=body, spacing=0))
        self._across = row(self._main, grow=self._main, spacing=0)
        self.setLayout(self._across)

    def compose_for(self, chat: OpenChat) -> Composer:
        if self._chat:
            self.composer.release()
            self.composer.hide()
            self.composer.deleteLater()
        self._chat = chat
        self.composer = Composer(chat, chat.draft, self._chats, self._theme)
        self.composer.submitted.connect(self.submitted)
        self.composer.stop_requested.connect(self.stop_requested)
        self.composer.notice.fix_requested.connect(self.fix_requested)
        self.settings_button = icon_button(
            self._theme.icon("sliders-horizontal"),
            self.tr("Chat settings"),
            lambda: self.toggle_panel(chat),
        )
        self.menu_button = icon_button(
            self._theme.icon("dots-three-bold"), self.tr("More actions"), self._open_menu
        )
        self.composer.add_tool(self.settings_button)
        self.composer.add_tool(self.menu_button)
        self.meter = ContextMeter(self.composer.gauge, self._theme)
        self.composer.add_readout(self.meter)
        self.composer.fit_within(self.height())
        self.footer.add(self.composer)
        return self.composer

    def show_panel(self, chat: OpenChat) -> SettingsPanel:
        if not (self.panel and self.panel.chat is chat):
            self.close_panel()
            self.panel = SettingsPanel(chat, self._chats, self._theme)
            self.panel.dismissed.connect(self.close_panel)
            self._across.addWidget(self.panel)
            self._share_width()
            self.panel.show()
        self.panel.setFocus()
        return self.panel

    def toggle_panel(self, chat: OpenChat) -> None:
        if self.panel and self.panel.chat is chat:
            self.close_panel()
        else:
            self.show_panel(chat)

    def close_panel(self) -> None:
        if panel := self.panel:
            self.panel = None
            self._share_width()
            self.panel_closed.emit()
            panel.hide()
            panel.deleteLater()

    def uncover(self) -> None:
        if self.is_covered:
            self.close_panel()

    @property
    def is_covered(self) -> bool:
        return self._main.isHidden()

    def minimumSizeHint(self) -> QSize:
        """Whatever is open in it, a tab does not push its neighbours aside."""
        return QSize(220, 160)

    def resizeEvent(self, _event: QResizeEvent) -> None:
        self.composer.fit_within(self.height())
        self._share_width()

    def _share_width(self) -> None:
        is_wide = self.width() >= _ROOM_FOR_BOTH
        self._main.setVisible(is_wide or not self.panel)
        if self.panel:
            self.panel.setMinimumWidth(_PANEL_WIDTH if is_wide else 0)
            self.panel.setMaximumWidth(_PANEL_WIDTH if is_wide else _ROOM_FOR_BOTH)

    def _open_menu(self) -> None:
        menu, offer = QMenu(self), self._offer()
        for command in Command:
            if command in SECTION_STARTS:
                menu.addSeparator()
            if command in offer and command not in _NOT_IN_MENU:
                action = CommandAction(command, menu)
                action.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
                action.setShortcutVisibleInContextMenu(True)
                action.setChecked(self._chat is not None and self._chat.keep_warm)
                action.triggered.connect(lambda _checked, run=offer[command]: run())
                menu.addAction(action)
        pop_up_above(menu, self.menu_button)
