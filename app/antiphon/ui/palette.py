"""Every command and every chat, found by typing."""

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import NamedTuple

from PySide6.QtCore import QEvent, QPoint, Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QDialog, QMenu, QVBoxLayout, QWidget

from antiphon.ui.rows import Row, RowList
from antiphon.ui.search_field import SearchField
from antiphon.ui.theme import Theme

_MOST_ROWS = 200
_MNEMONIC = re.compile(r"\(&\w\)|&(.)")


class Command(NamedTuple):
    title: str
    note: str
    run: Callable[[], object]


def menu_commands(menu: QMenu) -> Iterator[Command]:
    menu.aboutToShow.emit()
    submenus = {sub.menuAction(): sub for sub in menu.findChildren(QMenu)}
    for action in menu.actions():
        if action in submenus:
            yield from menu_commands(submenus[action])
        elif action.text() and action.isEnabled() and action.isVisible():
            title = _MNEMONIC.sub(r"\1", f"{menu.title()}: {action.text()}")
            keys = action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
            yield Command(title, keys, action.trigger)


class Palette(QDialog):
    """Not a popup, since input methods do not reach into those everywhere."""

    def __init__(self, window: QWidget, theme: Theme, commands: Iterable[Command]) -> None:
        super().__init__(window, Qt.WindowType.Dialog | Qt.WindowType.FramelessWindowHint)
        self.setObjectName("palette")
        self.setWindowTitle(self.tr("Command palette"))
        self._commands = list(commands)
        self.search = SearchField(theme, self.tr("Type a command or a chat's title"))
        self.search.steered = self.matches = RowList(theme, self.tr("Matches"))
        self.matches.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        column = QVBoxLayout(self)
        column.setContentsMargins(8, 8, 8, 8)
        column.addWidget(self.search)
        column.addWidget(self.matches)
        self.resize(560, 380)
        self.move(window.mapToGlobal(QPoint((window.width() - self.width()) // 2, 56)))
        self.search.textChanged.connect(self._filter)
        self.matches.chosen.connect(self._run)
        self.finished.connect(self.deleteLater)
        self._filter("")

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.ActivationChange and not self.isActiveWindow():
            self.reject()

    def _filter(self, text: str) -> None:
        words = text.casefold().split()
        found = (
            Row(command, command.title, trailing=command.note)
            for command in self._commands
            if all(word in command.title.casefold() for word in words)
        )
        self.matches.show_rows(list(islice(found, _MOST_ROWS)))
        self.matches.setCurrentIndex(self.matches.model().index(0, 0))

    def _run(self, row: Row) -> None:
        assert isinstance(row.key, Command)
        self.accept()
        row.key.run()
