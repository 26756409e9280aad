"""Reading and acting from the keyboard, and the context menu's key and button."""

from PySide6.QtCore import QEvent, QObject, QPoint, Qt
from PySide6.QtGui import (
    QAccessible,
    QAccessibleAnnouncementEvent,
    QContextMenuEvent,
    QFocusEvent,
    QKeyEvent,
    QKeySequence,
    QTextCursor,
)

from antiphon.ui.transcript.actions import VERSION_STEPS, faces
from antiphon.ui.transcript.browser import Browser
from antiphon.ui.transcript.commands import Commands
from antiphon.ui.transcript.entry import parts_of
from antiphon.ui.transcript.page import Place

_MESSAGE_STEPS = {"Alt+Up": -1, "Alt+Down": 1}
_TABBING = (Qt.FocusReason.TabFocusReason, Qt.FocusReason.BacktabFocusReason)
_PASSING = (Qt.FocusReason.PopupFocusReason, Qt.FocusReason.ActiveWindowFocusReason)
_SPOKEN_CHARS = 300


def announce(source: QObject, text: str) -> None:
    QAccessible.updateAccessibility(QAccessibleAnnouncementEvent(source, text))


class Keyboard(QObject):
    """Letters act only on a marked message, so typing into the wrong widget changes nothing."""

    def __init__(self, browser: Browser, commands: Commands) -> None:
        super().__init__(browser)
        self._browser, self._commands = browser, commands
        browser.installEventFilter(self)
        browser.viewport().installEventFilter(self)

    def eventFilter(self, _watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QContextMenuEvent):
            self._open_menu(event)
            return True
        if isinstance(event, QFocusEvent):
            self._follow_focus(event)
        if not isinstance(event, QKeyEvent):
            return False
        if event.type() == QEvent.Type.ShortcutOverride and event.key() == Qt.Key.Key_Escape:
            event.setAccepted(self._browser.cues.marked is not None)
        return event.type() == QEvent.Type.KeyPress and self._press(event)

    def _follow_focus(self, event: QFocusEvent) -> None:
        """The mark doubles as the focus ring."""
        if event.gotFocus() and event.reason() in _TABBING:
            self._browser.mark(self._last_in_view())
        elif event.lostFocus() and event.reason() not in _PASSING:
            self._browser.mark(None)

    def _last_in_view(self) -> int | None:
        place = self._place_at(QPoint(0, self._browser.viewport().height()))
        return place.message if place else None

    def _step(self, direction: int) -> None:
        """Marks the previous or next message; the first step marks the last one in view."""
        browser = self._browser
        index = (
            self._last_in_view() if browser.cues.marked is None else browser.cues.marked + direction
        )
        if index is not None and 0 <= index < len(browser.page.entries):
            self._mark(index)

    def _press(self, event: QKeyEvent) -> bool:
        browser = self._browser
        if not browser.page.sections:
            return False
        key = QKeySequence(event.keyCombination()).toString().replace("Num+", "")
        action = next((action for action, face in faces().items() if face.key == key), None)
        if key in _MESSAGE_STEPS:
            self._step(_MESSAGE_STEPS[key])
        elif event.matches(QKeySequence.StandardKey.MoveToStartOfDocument):
            self._mark(0)
        elif event.matches(QKeySequence.StandardKey.MoveToEndOfDocument):
            browser.view.follow()
            browser.mark(None)
            browser.redraw_now()
        elif key == "Esc" and browser.cues.marked is not None:
            browser.mark(None)
        elif key and action and (browser.cues.marked is not None or action in VERSION_STEPS):
            target = self._target()
            if action in VERSION_STEPS:
                browser.view.keep_in_view(Place(target.message), browser.look.px(2))
            self._commands.run(action, target)
        else:
            self._bring_caret_into_view(event)
            return False
        return True

    def _mark(self, index: int) -> None:
        browser = self._browser
        browser.view.go_to(Place(index), browser.look.px(2))
        browser.mark(index)
        browser.redraw_now()
        self._set_caret(browser.page.start_of(index))
        message = browser.page.entries[index].message
        names = (attachment.name for attachment in message.attachments)
        announce(browser, ", ".join((*names, parts_of(message).answer[:_SPOKEN_CHARS])))

    def _target(self) -> Place:
        """The caret's place if it is in the marked message; with no mark, the last message."""
        browser = self._browser
        index = (
            len(browser.page.entries) - 1 if browser.cues.marked is None else browser.cues.marked
        )
        caret = browser.page.place_of(browser.textCursor().position())
        return caret if caret and caret.message == index else Place(index)

    def _bring_caret_into_view(self, event: QKeyEvent) -> None:
        """Otherwise an arrow key would scroll to wherever the caret was left."""
        browser = self._browser
        moves = Qt.Key.Key_Home <= event.key() <= Qt.Key.Key_PageDown
        if moves:
            browser.use_caret(True)
        in_view = browser.viewport().rect().intersects(browser.cursorRect())
        if moves and not in_view and not browser.textCursor().hasSelection():
            self._set_caret(browser.cursorForPosition(QPoint(0, browser.look.em)).position())

    def _set_caret(self, position: int) -> None:
        cursor = QTextCursor(self._browser.document())
        cursor.setPosition(position)
        self._browser.view.set_caret(cursor)

    def _place_at(self, point: QPoint) -> Place | None:
        return self._browser.page.place_of(self._browser.cursorForPosition(point).position())

    def _open_menu(self, event: QContextMenuEvent) -> None:
        browser = self._browser
        point = browser.viewport().mapFromGlobal(event.globalPos())
        by_mouse = event.reason() == QContextMenuEvent.Reason.Mouse
        place = self._place_at(point) if by_mouse else self._target()
        if place and browser.page.sections:
            link = browser.anchorAt(point) if by_mouse else ""
            self._commands.open_menu(place, event.globalPos(), link)
