"""A transcript on show, and a reader's hands."""

from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QContextMenuEvent, QTextCursor, QWheelEvent
from PySide6.QtWidgets import QApplication

from antiphon.core.chat import Message, Reply, Role, StopReason
from antiphon.ui.transcript.entry import BranchEntry
from antiphon.ui.transcript.view import TranscriptView
from tests.support.app import PATIENCE_MS


def question(text, id="q", **fields):
    return Message(id, "chat", None, Role.USER, text, 0, **fields)


def answer(text, id="a", stop_reason=StopReason.END_OF_TURN, **fields):
    reply = Reply(stop_reason=stop_reason, **fields)
    return Message(id, "chat", None, Role.ASSISTANT, text, 0, reply=reply)


def streaming(text):
    return answer(text, stop_reason=None)


def long_chat(count):
    return [(answer if n % 2 else question)(f"Message {n}.", id=str(n)) for n in range(count)]


class Reader:
    def __init__(self, qtbot, theme):
        self.qtbot = qtbot
        self.view = TranscriptView(theme)
        self.browser = self.view.browser
        self.bar = self.browser.verticalScrollBar()
        qtbot.addWidget(self.view)
        self.view.resize(640, 420)
        with qtbot.waitActive(self.view, timeout=PATIENCE_MS):
            self.view.show()
            self.view.activateWindow()

    def show(self, *messages):
        entries = [x if isinstance(x, BranchEntry) else BranchEntry(x) for x in messages]
        self.view.show_branch(entries)
        self.settle()

    def update(self, message):
        self.view.update_last(message)
        self.settle()

    def settle(self):
        self.wait(lambda: self.browser.is_settled)

    def wait(self, condition):
        self.qtbot.waitUntil(condition, timeout=PATIENCE_MS)

    def jump_to(self, message_id):
        self.view.jump_to(message_id)
        self.settle()

    def text(self):
        return self.view.shown_text().replace("\xa0", " ")

    def cursor_over(self, text):
        found = self.browser.document().find(text)
        assert not found.isNull(), f"{text!r} is not drawn"
        return found

    def point_of(self, text, end=False):
        found = self.cursor_over(text)
        cursor = QTextCursor(found)
        cursor.setPosition(found.selectionEnd() if end else found.selectionStart())
        return self.browser.cursorRect(cursor).center() + QPoint(1, 0)

    def sees(self, text):
        return text in self.text() and self.browser.viewport().rect().contains(self.point_of(text))

    def click(self, point):
        self.qtbot.mouseClick(self.browser.viewport(), Qt.MouseButton.LeftButton, pos=point)
        self.settle()

    def button(self, action, message=None):
        buttons = self.browser.buttons(0, self.browser.height())
        found = [x for x in buttons if x.action is action and message in (None, x.place.message)]
        return found[-1].area.center().toPoint() if found else None

    def drag(self, first, last):
        viewport, left = self.browser.viewport(), Qt.MouseButton.LeftButton
        self.qtbot.mousePress(viewport, left, pos=self.point_of(first))
        self.qtbot.mouseMove(viewport, self.point_of(last, end=True))
        self.qtbot.mouseRelease(viewport, left, pos=self.point_of(last, end=True))

    def wheel(self, notches):
        point, turn = QPointF(50, 50), QPoint(0, 120 * notches)
        idle = Qt.MouseButton.NoButton, Qt.KeyboardModifier.NoModifier, Qt.ScrollPhase.NoScrollPhase
        event = QWheelEvent(point, point, QPoint(), turn, *idle, False)
        QApplication.sendEvent(self.browser.viewport(), event)
        self.settle()

    def press(self, key, modifier=Qt.KeyboardModifier.NoModifier):
        self.qtbot.keyClick(self.browser, key, modifier)
        self.settle()

    def right_click(self, point):
        viewport = self.browser.viewport()
        reason = QContextMenuEvent.Reason.Mouse
        QApplication.sendEvent(
            viewport, QContextMenuEvent(reason, point, viewport.mapToGlobal(point))
        )

    def choose(self, caption):
        menu = QApplication.activePopupWidget()
        item = next(item for item in menu.actions() if item.text().startswith(caption))
        point = menu.actionGeometry(item).center()
        self.qtbot.mouseClick(menu, Qt.MouseButton.LeftButton, pos=point)

    def copied_selection(self):
        self.press(Qt.Key.Key_C, Qt.KeyboardModifier.ControlModifier)
        return QApplication.clipboard().text()
