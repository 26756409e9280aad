"""Carrying out actions, whether they come from a button, the context menu or the keyboard."""

from functools import partial

from PySide6.QtCore import QObject, QPoint, Qt, Signal
from PySide6.QtGui import QCursor, QGuiApplication
from PySide6.QtWidgets import QMenu

from antiphon.ui.plain_text import plain_caption
from antiphon.ui.transcript.actions import Action, faces
from antiphon.ui.transcript.browser import Browser
from antiphon.ui.transcript.entry import parts_of
from antiphon.ui.transcript.page import Place
from antiphon.ui.transcript.rows import Kind
from antiphon.ui.transcript.selection import code_near


class Commands(QObject):
    # (Action, message ID), for what the transcript cannot do by itself.
    requested = Signal(object, str)
    attachment_requested = Signal(object)

    def __init__(self, browser: Browser) -> None:
        super().__init__(browser)
        self._browser, self._page = browser, browser.page
        browser.asked.connect(self.run)

    def available(self, place: Place) -> dict[Action, bool]:
        section = self._page.sections.get(place.message)
        if section is None:
            return {}
        actions = self._browser.actions_for(place.message)
        if code_near(self._page, place) is not None:
            actions = {Action.COPY_CODE: True, **actions}
        if section.shows(Kind.FOLD):
            actions[Action.TOGGLE_REASONING] = True
        if section.shows(Kind.SHOW_MORE):
            actions[Action.SHOW_MORE] = True
        if section.entry.message.attachments:
            actions[Action.OPEN_ATTACHMENT] = True
        return actions

    def run(self, action: Action, place: Place) -> None:
        if action is Action.MENU:
            self.open_menu(place, QCursor.pos())
            return
        if not self.available(place).get(action):
            return
        section = self._page.sections[place.message]
        message = section.entry.message
        if action is Action.COPY:
            parts = parts_of(message)
            QGuiApplication.clipboard().setText(parts.answer or parts.reasoning)
        elif action is Action.COPY_CODE:
            QGuiApplication.clipboard().setText(code_near(self._page, place) or "")
        elif action in (Action.TOGGLE_REASONING, Action.SHOW_MORE):
            self._browser.view.hold()
            (section.show_more if action is Action.SHOW_MORE else section.toggle_reasoning)()
            self._browser.redraw_now()
        elif action is Action.OPEN_ATTACHMENT:
            self.attachment_requested.emit(self._page.attachment_at(place))
        else:
            self.requested.emit(action, message.id)

    def open_menu(self, place: Place, where: QPoint, link: str = "") -> None:
        menu = QMenu(self._browser)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        if self._browser.textCursor().hasSelection():
            menu.addAction(self.tr("Copy selection"), self._browser.copy)
        if link:
            menu.addAction(self.tr("Copy link"), partial(QGuiApplication.clipboard().setText, link))
        menu.addSeparator()
        message = self._page.entries[place.message].message
        actions = self.available(place)
        actions.pop(Action.OPEN_ATTACHMENT, None)
        for action, enabled in actions.items():
            face = faces()[action]
            item = menu.addAction(
                self._browser.look.icon(face.icon),
                f"{face.caption}\t{face.native_key}",
                partial(self._run_if_still_there, action, place, message.id),
            )
            item.setEnabled(enabled)
        menu.addSeparator()
        face = faces()[Action.OPEN_ATTACHMENT]
        for attachment in message.attachments:
            menu.addAction(
                self._browser.look.icon(face.icon),
                plain_caption(face.caption.format(name=attachment.name)),
                partial(self.attachment_requested.emit, attachment),
            )
        menu.popup(where)

    def _run_if_still_there(self, action: Action, place: Place, message_id: str) -> None:
        """The branch may change while a menu is open."""
        section = self._page.sections.get(place.message)
        if section and section.entry.message.id == message_id:
            self.run(action, place)
