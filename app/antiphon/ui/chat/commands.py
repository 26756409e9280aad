"""The window's actions on whichever tab has the focus."""

from functools import partial

from PySide6.QtCore import QObject
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QWidget

from antiphon.ui.chat.command import SECTION_STARTS, Command, CommandAction
from antiphon.ui.chat.tab import Tab


class ChatCommands(QObject):
    """One set serves every tab, so that a hundred tabs bring no more shortcuts than one."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.actions: list[QAction] = []
        self._tab: Tab | None = None
        for command in Command:
            if command in SECTION_STARTS:
                self.actions.append(QAction(self))
                self.actions[-1].setSeparator(True)
            self.actions.append(CommandAction(command, self))
            self.actions[-1].triggered.connect(partial(self._run, command))
        self._refresh()

    def aim(self, tab: Tab | None) -> None:
        if self._tab:
            self._tab.changed.disconnect(self._refresh)
            self._tab.closing.disconnect(self._let_go)
        self._tab = tab
        if tab:
            tab.changed.connect(self._refresh)
            tab.closing.connect(self._let_go)
        self._refresh()

    def _let_go(self) -> None:
        self.aim(None)

    def _run(self, command: Command, _checked: bool = False) -> None:
        if self._tab and (action := self._tab.offer().get(command)):
            action()

    def _refresh(self) -> None:
        offer = self._tab.offer() if self._tab else {}
        for action in self.actions:
            if isinstance(action, CommandAction):
                action.setEnabled(action.command in offer)
                action.setChecked(self._tab is not None and self._tab.chat.keep_warm)
