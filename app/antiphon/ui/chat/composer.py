"""Where a message is put together."""

from collections.abc import Iterable
from itertools import pairwise
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtGui import QGuiApplication, QHideEvent, QImage, QMouseEvent, QShowEvent
from PySide6.QtWidgets import QFrame, QToolButton, QWidget

from antiphon.core.errors import Problem
from antiphon.services.chats.attaching import Attaching, Excerpt
from antiphon.services.chats.draft import Draft
from antiphon.services.chats.open_chat import OpenChat
from antiphon.services.chats.open_chats import OpenChats
from antiphon.ui.chat.attachment_words import blank_page_words
from antiphon.ui.chat.chips import Chips
from antiphon.ui.chat.editor import Editor
from antiphon.ui.controls import column, icon_button, row
from antiphon.ui.dialogs import ask_for_files
from antiphon.ui.notice import Notice, problem_text
from antiphon.ui.plain_text import ElidedLabel
from antiphon.ui.theme import Theme, set_role


class Composer(QWidget):
    """It never clears itself: the draft is taken from it once the message has been saved."""

    submitted = Signal()
    stop_requested = Signal()

    def __init__(self, chat: OpenChat, draft: Draft, chats: OpenChats, theme: Theme) -> None:
        super().__init__()
        self.draft = draft
        self.gauge = chats.gauge(chat, draft)
        self.attaching = Attaching(draft, chats.workers)
        self._busy = False
        self._remarks: list[str] = []
        self.notice = Notice(theme)
        self.chips = Chips(self.attaching, self.gauge, theme)
        self.editor = Editor(draft, theme)
        self.editor.setAccessibleName(self.tr("Message"))
        self.caption = ElidedLabel(role="muted")
        self.attach_button = icon_button(
            theme.icon("paperclip"), self.tr("Attach files"), self.pick_files
        )
        self.send_button = icon_button(
            theme.icon("arrow-up-bold", "on_accent"), self.tr("Send"), self.submit
        )
        self.stop_button = icon_button(
            theme.icon("stop-fill", "on_accent"), self.tr("Stop"), self.stop_requested.emit
        )
        self._lay_out()
        self.editor.submitted.connect(self.submit)
        self.editor.files_pasted.connect(self.attach)
        self.editor.long_text_pasted.connect(self._attach_paste)
        self.editor.picture_pasted.connect(self._attach_picture)
        self.attaching.attached.connect(self._name_blank_pages)
        self.attaching.attached.connect(self._warn_of_no_vision)
        self.attaching.failed.connect(self._show_failure)
        self.attaching.removed.connect(self._clear_remarks)
        draft.changed.connect(self._refresh)
        self._refresh()

    def add_tool(self, tool: QWidget) -> None:
        self._tools.insertWidget(self._tools.indexOf(self.caption), tool)
        self._order_focus()

    def add_readout(self, readout: QWidget) -> None:
        self._tools.insertWidget(self._tools.indexOf(self.send_button), readout)

    def set_busy(self, busy: bool) -> None:
        self._busy = busy
        self._refresh()

    def fit_within(self, pane_height: int) -> None:
        self.editor.set_most_pixels(pane_height // 4)
        self.chips.set_most_pixels(pane_height // 6)

    def can_submit(self) -> bool:
        """Says why not, where that is not plain to see."""
        QGuiApplication.inputMethod().commit()
        if path := next(iter(self.attaching.reading), None):
            waiting = self.tr("{name} is still being read. Send again once it is attached.")
            self.notice.show_note(waiting.format(name=path.name))
            return False
        if self._busy or self.draft.is_empty:
            return False
        self.notice.hide()
        return True

    def submit(self) -> None:
        if self.can_submit():
            self.submitted.emit()

    def attach(self, paths: Iterable[Path]) -> None:
        self._clear_remarks()
        self.attaching.attach_files(paths)
        self.editor.setFocus()

    def pick_files(self) -> None:
        if self.editor.takes_attachments:
            ask_for_files(self, self.tr("Attach files"), self.attach)

    def release(self) -> None:
        self.attaching.cancel(*self.attaching.reading)
        self.gauge.set_watched(False)

    def mousePressEvent(self, _event: QMouseEvent) -> None:
        """As the card's focus proxy, the editor would get Tab again from the last tool."""
        self.editor.setFocus()

    def showEvent(self, _event: QShowEvent) -> None:
        self.gauge.set_watched(True)

    def hideEvent(self, _event: QHideEvent) -> None:
        self.gauge.set_watched(False)

    def _lay_out(self) -> None:
        buttons = self.send_button, self.stop_button
        for button in buttons:
            set_role(button, "primary")
        self._tools = row(self.attach_button, self.caption, *buttons, grow=self.caption)
        self.caption.setContentsMargins(2, 0, 2, 0)
        card = QFrame()
        set_role(card, "card")
        inside = column(self.chips, self.editor, self._tools, spacing=0)
        inside.setContentsMargins(5, 4, 5, 5)
        card.setLayout(inside)
        self._parts = column(self.notice, card, spacing=6)
        self.setLayout(self._parts)
        self.setFocusProxy(self.editor)
        self.chips.rebuilt.connect(self._order_focus)
        self.chips.start()

    def _order_focus(self) -> None:
        """Qt would put a widget that is made later at the far end of the window."""
        chips = [b for chip in self.chips.chips.values() for b in chip.findChildren(QToolButton)]
        places = {self._tools.indexOf(button): button for button in self.findChildren(QToolButton)}
        tools = [places[index] for index in sorted(places) if index >= 0]
        for before, after in pairwise([self.notice.dismiss_button, *chips, self.editor, *tools]):
            self.setTabOrder(before, after)

    def _refresh(self) -> None:
        if (self.send_button if self._busy else self.stop_button).hasFocus():
            self.editor.setFocus()
        self.send_button.setEnabled(not self.draft.is_empty)
        self.send_button.setVisible(not self._busy)
        self.stop_button.setVisible(self._busy)

    def _attach_paste(self, text: str) -> None:
        self.attaching.attach_text(self.tr("Pasted text"), text)

    def _attach_picture(self, image: QImage) -> None:
        self._clear_remarks()
        self.attaching.attach_image(self.tr("Pasted picture"), image)

    def _clear_remarks(self) -> None:
        self._remarks = []
        self.notice.hide()

    def _warn_of_no_vision(self, excerpt: Excerpt) -> None:
        """The picture stays, since the remedy may be another model."""
        problem = self.gauge.picture_problem
        if excerpt.document.picture and problem and problem_text(problem) not in self._remarks:
            self._show_failure(problem)

    def _name_blank_pages(self, excerpt: Excerpt) -> None:
        if excerpt.blank_pages:
            self._tell(f"{excerpt.document.name}: {blank_page_words(excerpt.blank_pages)}")

    def _show_failure(self, problem: Problem) -> None:
        self._tell(problem_text(problem), is_error=True)

    def _tell(self, words: str, is_error: bool = False) -> None:
        """Of several files attached at once, each keeps its say."""
        self._remarks.append(words)
        if len(self._remarks) > 1:
            self.notice.show_error("\n".join(f"• {remark}" for remark in self._remarks))
        else:
            (self.notice.show_error if is_error else self.notice.show_note)(words)
