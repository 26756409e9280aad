"""The tab in which one message goes to several panes."""

from collections.abc import Callable
from functools import cached_property
from string import ascii_uppercase

from PySide6.QtCore import Qt

from antiphon.services.chats.comparison import PANES_RANGE, Comparison
from antiphon.services.chats.open_chat import OpenChat
from antiphon.ui.chat.command import Command, Offer
from antiphon.ui.chat.compare_column import CompareColumn
from antiphon.ui.chat.composer import Composer
from antiphon.ui.chat.differences import differences
from antiphon.ui.chat.group_tab import GroupTab
from antiphon.ui.chat.tab_frame import TabFrame
from antiphon.ui.chat.tiles import Tiles
from antiphon.ui.controls import icon_button


class ComparePane(GroupTab[Comparison]):
    @property
    def title(self) -> str:
        return self.group.saved.title or self.tr("New comparison")

    def title_of(self, chat: OpenChat) -> str:
        return f"{ascii_uppercase[self.members.index(chat)]} · {self.title}"

    @cached_property
    def columns(self) -> list[CompareColumn]:
        return [self._column(chat) for chat in self.members]

    def reveal(self, message_id: str) -> None:
        for column in self.columns:
            if message_id in column.chat.tree:
                column.view.reveal(message_id)
                self._tiles.ensureWidgetVisible(column)

    def _make_body(self) -> Tiles:
        self._tiles = Tiles(tile_width=240, spacing=2)
        self._tiles.setViewportMargins(2, 8, 2, 0)
        self._tiles.set_tiles(self.columns)
        return self._tiles

    def _set_up(self, frame: TabFrame) -> None:
        self._compose(frame)
        self.group.changed.connect(self._describe)
        self._chats.models.changed.connect(self._describe)
        self._describe()

    def _compose(self, frame: TabFrame) -> None:
        composer = frame.compose_for(self.chat)
        composer.editor.setPlaceholderText(self.tr("Send a message to every pane"))
        frame.settings_button.hide()
        self.add_button = icon_button(self._theme.icon("plus"), self.tr("Add a pane"), self._add)
        self.add_button.setText(self.tr("Pane"))
        self.add_button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        composer.add_tool(self.add_button)

    def _column(self, chat: OpenChat) -> CompareColumn:
        column = CompareColumn(chat, self._chats, self._theme)
        column.keep_button.clicked.connect(lambda: self._keep(chat))
        column.settings_button.clicked.connect(lambda: self._toggle_settings(column))
        column.remove_button.clicked.connect(lambda: self._remove(column))
        column.view.forked.connect(self.chat_opened)
        column.view.fix_requested.connect(self._fix)
        column.view.editing_changed.connect(self._follow_editing)
        chat.branch_changed.connect(self._describe)
        return column

    def _describe(self) -> None:
        count = len(self.columns)
        settings = [column.chat.settings for column in self.columns]
        words = differences(settings, self._chats.models.current)
        for column, letter, difference in zip(self.columns, ascii_uppercase, words, strict=False):
            column.describe(letter, difference, can_remove=count > PANES_RANGE[0])
        self.add_button.setEnabled(self._can_add)

    @property
    def _can_add(self) -> bool:
        return len(self.members) < PANES_RANGE[1] and not self.busy

    def _toggle_settings(self, column: CompareColumn) -> None:
        self.frame.toggle_panel(column.chat)
        if panel := self.frame.panel:
            panel.heading.setText(column.settings_button.accessibleName())

    def _add(self) -> None:
        self.columns.append(self._column(self.group.add_pane()))
        self._tiles.set_tiles(self.columns)
        self._describe()

    def _remove(self, column: CompareColumn) -> None:
        held_draft = column.chat is self.chat
        self.frame.close_panel()
        self.columns.remove(column)
        self._tiles.set_tiles(self.columns)
        self.group.remove_pane(column.chat)
        if held_draft:
            self._compose(self.frame)
            self.changed.emit()
            self._describe()
        if not column.chat.is_blank:
            self.composer.notice.show_note(self.tr("That pane is now a chat in the sidebar."))
        self.setFocus()

    def _keep(self, chat: OpenChat) -> None:
        """A copy goes on, so that the comparison stays whole."""
        kept = self._chats.fork(chat, chat.tree.leaf_id, self.group.saved.title)
        kept.draft.take_over(self.chat.draft)
        self.chat_opened.emit(kept)
        self.dismissed.emit()

    def _send(self) -> None:
        self.group.send()

    def _writing_in(self) -> Composer:
        editors = (column.view.message_editor for column in self.columns)
        return next(filter(None, editors), self.composer)

    def _follow_editing(self) -> None:
        self.composer.setEnabled(self._writing_in() is self.composer)
        if self.composer.isEnabled():
            self.setFocus()
        self.changed.emit()

    def _own_offer(self) -> Offer:
        offer: dict[Command, Callable[[], object]] = {
            Command.GO_TO_MESSAGES: self._go_to_next_pane,
            Command.SETTINGS: lambda: self._toggle_settings(self._aimed_at()),
            Command.FIND: lambda: self._aimed_at().view.transcript.open_find(),
            Command.FIND_NEXT: lambda: self._aimed_at().view.transcript.find_next(),
            Command.FIND_PREVIOUS: lambda: self._aimed_at().view.transcript.find_previous(),
        }
        if self._can_add:
            offer[Command.ADD_PANE] = self._add
        if all(column.view.is_free and column.chat.tree.leaf_id for column in self.columns):
            offer[Command.REGENERATE] = self.group.regenerate
            offer[Command.CONTINUE] = self.group.go_on
        return offer

    def _focused(self) -> CompareColumn | None:
        focus, panel = self.focusWidget(), self.frame.panel
        if panel and panel.isAncestorOf(focus):
            return next(column for column in self.columns if column.chat is panel.chat)
        return next((column for column in self.columns if column.isAncestorOf(focus)), None)

    def _aimed_at(self) -> CompareColumn:
        return self._focused() or self.columns[0]

    def _go_to_next_pane(self) -> None:
        focused = self._focused()
        column = self.columns[
            (self.columns.index(focused) + 1) % len(self.columns) if focused else 0
        ]
        column.view.transcript.setFocus()
        self._tiles.ensureWidgetVisible(column)
