"""Every command and every chat, found by typing."""

import re
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QColor, QKeySequence
from PySide6.QtWidgets import (
    QApplication,
    QFrame,
    QGraphicsDropShadowEffect,
    QMenu,
    QVBoxLayout,
    QWidget,
)
from shiboken6 import isValid

from antiphon.ui.plain_text import plain_label
from antiphon.ui.rows import Row, RowList
from antiphon.ui.search_field import SearchField
from antiphon.ui.theme import Theme, set_role

_WIDTH = 560
_MOST_ROWS = 200
_ROWS_IN_SIGHT = 12
_MNEMONIC = re.compile(r"\(&\w\)|&(.)")


class Command(NamedTuple):
    title: str
    note: str
    run: Callable[[], object]


def menu_commands(menu: QMenu) -> Iterator[Command]:
    menu.aboutToShow.emit()
    submenus = {sub.menuAction(): sub for sub in menu.findChildren(QMenu)}
    for action in menu.actions():
        if not (action.text() and action.isEnabled() and action.isVisible()):
            continue
        if action in submenus:
            yield from menu_commands(submenus[action])
        else:
            title = _MNEMONIC.sub(r"\1", f"{menu.title()}: {action.text()}")
            keys = action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
            yield Command(title, keys, action.trigger)


class Palette(QFrame):
    """Floats inside the window, since input methods do not reach into popups everywhere."""

    def __init__(self, window: QWidget, theme: Theme) -> None:
        super().__init__(window)
        set_role(self, "card")
        self.setFixedWidth(_WIDTH)
        self.setAccessibleName(self.tr("Command palette"))
        shadow = QGraphicsDropShadowEffect(self, blurRadius=36, color=QColor(0, 0, 0, 90))
        shadow.setOffset(0, 8)
        self.setGraphicsEffect(shadow)
        self._commands: list[Command] = []
        self._focus_before: QWidget | None = None
        self.search = SearchField(theme, self.tr("Type a command or a chat's title"))
        self.search.steered = self.matches = RowList(theme, self.tr("Matches"))
        self.matches.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.no_match = plain_label(self.tr("No command or chat has these words."), "muted")
        self.no_match.setContentsMargins(8, 4, 8, 4)
        column = QVBoxLayout(self)
        column.setContentsMargins(8, 8, 8, 8)
        column.addWidget(self.search)
        column.addWidget(self.matches)
        column.addWidget(self.no_match)
        self.search.textChanged.connect(self._filter)
        self.search.escaped.connect(self._dismiss)
        self.search.installEventFilter(self)
        self.matches.chosen.connect(self._run)
        self.hide()

    def offer(self, commands: Iterable[Command]) -> None:
        if self.isVisible():
            return
        self._commands = list(commands)
        self._focus_before = QApplication.focusWidget()
        self.search.clear()
        self._filter("")
        self.move((self.window().width() - _WIDTH) // 2, 52)
        self.show()
        self.raise_()
        self.search.setFocus()

    def eventFilter(self, _search: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.FocusOut and not self.search.hasFocus():
            self.hide()
        return False

    def focusNextPrevChild(self, _next: bool) -> bool:
        """Tab stays here, since losing the focus would close the palette."""
        return True

    def _dismiss(self) -> None:
        if self._focus_before is not None and isValid(self._focus_before):
            self._focus_before.setFocus()
        self.hide()

    def _filter(self, text: str) -> None:
        words = text.casefold().split()
        found = [c for c in self._commands if all(word in c.title.casefold() for word in words)]
        found.sort(key=lambda c: sum(f" {word}" not in f" {c.title.casefold()}" for word in words))
        self.matches.show_rows([Row(c, c.title, trailing=c.note) for c in found[:_MOST_ROWS]])
        self.matches.setCurrentIndex(self.matches.model().index(0, 0))
        self.matches.setVisible(bool(found))
        self.no_match.setHidden(bool(found))
        row_height = max(0, self.matches.sizeHintForRow(0))
        self.matches.setFixedHeight(row_height * min(len(found), _ROWS_IN_SIGHT))
        self.adjustSize()

    def _run(self, row: Row) -> None:
        assert isinstance(row.key, Command)
        self._dismiss()
        row.key.run()
