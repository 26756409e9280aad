"""Starting chats, searching them, and the list of those that are saved."""

import asyncio
from itertools import pairwise
from typing import NamedTuple

from PySide6.QtCore import QTimer, Signal
from PySide6.QtWidgets import QAbstractButton, QApplication, QPushButton, QVBoxLayout, QWidget

from antiphon.services.archive import Archive
from antiphon.services.chat_list import ChatList, Entry
from antiphon.services.workers import Workers
from antiphon.ui.notice import Notice
from antiphon.ui.plain_text import plain_label
from antiphon.ui.rows import Row, RowList
from antiphon.ui.search_field import SearchField
from antiphon.ui.sidebar.outline import untitled
from antiphon.ui.sidebar.tree import ChatTree
from antiphon.ui.theme import Theme

_TYPING_PAUSE_S = 0.08
_UNDO_MS = 30_000


class _Deletion(NamedTuple):
    size: int
    open_keys: list[str]


class Sidebar(QWidget):
    # A tab's key, and the ID of a message in it or None.
    open_requested = Signal(str, object)

    def __init__(self, theme: Theme, chats: ChatList, archive: Archive, workers: Workers) -> None:
        super().__init__()
        self._chats, self._archive, self._workers = chats, archive, workers
        self._searching: asyncio.Task[None] | None = None
        self.search = SearchField(theme, self.tr("Search chats"))
        self.tree = ChatTree(theme, self.tr("Chats"), chats)
        self.hits = RowList(theme, self.tr("Search results"), lines=2)
        self.hint = plain_label(role="muted", wrap=True)
        self.hint.setContentsMargins(8, 6, 8, 0)
        self.import_button = QPushButton(self.tr("Import chats"))
        self.notice = Notice(theme)
        self._deletions: list[_Deletion] = []
        self._undo_timer = QTimer(self, singleShot=True, interval=_UNDO_MS)
        self._undo_timer.timeout.connect(self.end_undo)
        self.setAccessibleName(self.tr("Sidebar"))
        self.setMinimumWidth(200)
        self._column = QVBoxLayout(self)
        self._column.setContentsMargins(8, 8, 8, 8)
        for widget in (self.search, self.hint, self.import_button, self.tree, self.hits):
            self._column.addWidget(widget)
        self._column.addWidget(self.notice)
        self.search.escaped.connect(self.search.clear)
        self.search.textChanged.connect(self._refresh)
        self.tree.open_requested.connect(lambda key: self.open_requested.emit(key, None))
        self.tree.delete_requested.connect(self.delete)
        self.tree.undo_requested.connect(self._undo)
        self.hits.chosen.connect(self._open_hit)
        chats.changed.connect(self._refresh)
        self._show(self.tree, "")

    def add_header(self, header: QWidget) -> None:
        self._column.insertWidget(0, header)
        lists = (self.search, self.import_button, self.tree, self.hits)
        undo = (self.notice.button, self.notice.dismiss_button)
        for before, after in pairwise([*header.findChildren(QAbstractButton), *lists, *undo]):
            self.setTabOrder(before, after)

    def rename(self, entry: Entry) -> None:
        self.show()
        self.search.clear()
        self.tree.rename(entry)

    def delete(self, entries: list[Entry]) -> None:
        self.show()
        self._workers.spawn(self._delete(entries))

    async def _delete(self, entries: list[Entry]) -> None:
        open_keys = [entry.key for entry in entries if entry.key in self.tree.open_colors]
        in_list = QApplication.focusWidget() is self.tree
        await self._chats.delete(entries)
        self._deletions.append(_Deletion(len(entries), open_keys))
        self._offer_undo()
        # Closing a tab hands the focus to the next, where Ctrl+Z would edit a draft.
        if in_list:
            self.tree.setFocus()

    def _offer_undo(self) -> None:
        if count := sum(deletion.size for deletion in self._deletions):
            text = self.tr("Deleted") if count == 1 else self.tr("{count:,} deleted")
            self.notice.show_note(text.format(count=count), self.tr("Undo"), self._undo)
            self._undo_timer.start()
        else:
            self.notice.hide()

    def _undo(self) -> None:
        if self._deletions:
            self.tree.setFocus()
            self._chats.undo()
            for key in self._deletions.pop().open_keys:
                self.open_requested.emit(key, None)
            self._offer_undo()

    def end_undo(self) -> None:
        self._deletions.clear()
        self.notice.hide()
        self._chats.end_undo()

    def _refresh(self) -> None:
        if self._searching:
            self._searching.cancel()
        if text := self.search.text().strip():
            self.search.steered = self.hits
            self._searching = self._workers.spawn(self._search(text))
        else:
            self.hits.show_rows([])
            hint = "" if self._chats.entries else self.tr("Your chats will be listed here.")
            self._show(self.tree, hint)

    async def _search(self, text: str) -> None:
        await asyncio.sleep(_TYPING_PAUSE_S)
        rows = [
            Row(
                (hit.chat_id, hit.message_id),
                hit.title or untitled(),
                hit.snippet,
                marks=hit.matches,
            )
            for hit in await self._archive.search(text)
        ]
        self.hits.show_rows(rows)
        self._show(self.hits, "" if rows else self.tr("No chat has these words."))

    def _show(self, shown: RowList, hint: str) -> None:
        for rows in (self.tree, self.hits):
            rows.setVisible(rows is shown)
        self.search.steered = shown
        self.hint.setText(hint)
        self.hint.setVisible(bool(hint))
        self.import_button.setVisible(bool(hint) and shown is self.tree)

    def _open_hit(self, row: Row) -> None:
        assert isinstance(row.key, tuple)
        chat_id, message_id = row.key
        self.open_requested.emit(self._chats.key_of(chat_id), message_id)
