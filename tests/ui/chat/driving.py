"""What a user does in a tab, as real events."""

from dataclasses import replace

from PySide6.QtCore import QMimeData, QPoint, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from tests.support.app import chat_record

# The model cannot end this reply. A full pool can, so it needs the gate too.
ENDLESS = {"grammar": 'root ::= "la " root', "max_tokens": None}


def sample(chat, **sampling):
    """Short, repeatable replies unless told otherwise."""
    chosen = {"temperature": 0.0, "max_tokens": 6, "grammar": "", **sampling}
    chat.set_settings(replace(chat.settings, sampling=replace(chat.settings.sampling, **chosen)))


def settle(app, tab=None):
    tab = tab or app.tab
    app.wait(lambda: not tab.busy)
    return tab.chat.branch


def send(app, text):
    app.type(text)
    app.press("Return")
    assert app.tab.busy


def ask(app, text):
    send(app, text)
    return settle(app)[-1]


def start_endless(app, gate):
    """The reply stays unfinished until it is stopped or the gate is released."""
    gate.hold()
    chat = app.tab.chat
    sample(chat, **ENDLESS)
    send(app, "Sing")
    app.wait(lambda: chat.branch and "la la" in chat.branch[-1].text)
    return chat


def on_message(app, steps_back, keys, view=None):
    """Presses keys on the message that many before the last."""
    (view or app.tab.view).transcript.setFocus()
    app.press("Ctrl+End")
    for _ in range(steps_back + 1):
        app.press("Alt+Up")
    app.press(keys)


def overtype(app, field, text):
    field.setFocus()
    app.press("Ctrl+A")
    app.press("Backspace")
    app.type(text)


def choose(app, box, caption):
    app.click(box)
    row = box.model().index(box.findText(caption), 0)
    assert row.isValid()
    box.view().setCurrentIndex(row)
    QTest.keyClick(box.view(), Qt.Key.Key_Return)
    app.activate(app.window)


def choose_from_menu(app, caption):
    app.click(app.tab.frame.menu_button)
    menu = QApplication.activePopupWidget()
    (action,) = (action for action in menu.actions() if action.text() == caption)
    QTest.mouseClick(menu, Qt.MouseButton.LeftButton, pos=menu.actionGeometry(action).center())
    app.activate(app.window)


def paste(app, data):
    QApplication.clipboard().setMimeData(data)
    app.press("Ctrl+V")
    QApplication.clipboard().clear()


def files_data(*paths):
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(str(path)) for path in paths])
    return data


def drop(widget, *paths):
    """Qt passes the events up to the first widget that takes them."""
    data, point = files_data(*paths), QPoint(20, 20)
    how = Qt.DropAction.CopyAction, data, Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
    for event in (QDragEnterEvent(point, *how), QDropEvent(point.toPointF(), *how)):
        QApplication.sendEvent(widget, event)


def attach(app, path):
    draft = app.tab.chat.draft
    before = len(draft.attachments)
    drop(app.tab, path)
    chips = app.tab.composer.chips
    app.wait(lambda: len(chips.chips) == len(draft.attachments) > before)
    return chips.chips[draft.attachments[-1]]


def saved(app, chat):
    return app.run(app.archive.load(chat.id))


def texts(messages):
    return [message.text for message in messages]


def open_saved(app, *texts, attachments=()):
    """Opens a chat whose messages take turns. The attachments are the first message's."""
    record = chat_record("Saved", *texts)
    first, *rest = record.messages
    app.run(app.archive.save_chat(record.chat, [replace(first, attachments=attachments), *rest]))
    tab = app.run(app.workspace.open(record.chat.id))
    app.wait(lambda: tab.view.transcript.browser.is_settled)
    return tab
