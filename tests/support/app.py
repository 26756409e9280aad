"""The real application and window, driven by pytest-qt.

The asyncio loop runs whenever Qt handles events, so tests are plain functions that wait with
`qtbot.waitUntil`, `app.wait` or `app.run`.
"""

import asyncio
import gc
import itertools
import logging
import time
from dataclasses import replace

import pytest
from PySide6.QtCore import QCoreApplication, QEvent, QLocale, Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QFileDialog, QLineEdit
from qasync import QEventLoop

from antiphon.core.chat import Chat, ChatRecord, Message, Role, new_id

PATIENCE_MS = 120_000


def chat_record(title, *texts, **fields):
    chat_id, now = new_id(), time.time()
    messages = []
    for text, role in zip(texts, itertools.cycle(Role), strict=False):
        parent_id = messages[-1].id if messages else None
        messages.append(Message(new_id(), chat_id, parent_id, role, text, now))
    chat = Chat(chat_id, now, now, title, leaf_id=messages[-1].id if messages else None, **fields)
    return ChatRecord(chat, tuple(messages))


class RunningApp:
    """Has every attribute of cli.application.Application: window, chats, archive, models..."""

    def __init__(self, qtbot, folders):
        self.qtbot = qtbot
        self.folders = folders
        self.application = None

    def __getattr__(self, name):
        return getattr(self.application, name)

    @property
    def workspace(self):
        return self.window.workspace

    @property
    def tab(self):
        return self.workspace.current

    def start(self, model=None):
        self.run(self.begin(model))
        self.activate(self.window)
        return self

    def begin(self, model=None):
        """Gives the task that starts it."""
        from antiphon.cli.application import Application

        self.application = Application(self.folders)
        self.window.setWindowState(Qt.WindowState.WindowNoState)
        self.window.resize(1280, 720)
        return asyncio.ensure_future(self.application.start(model))

    def quit(self):
        self.run(self.application.close())
        for translator in self.translators:
            QCoreApplication.removeTranslator(translator)
        QLocale.setDefault(QLocale.system())
        self.window.deleteLater()
        QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        self.application = None

    def restart(self, model=None):
        self.quit()
        return self.start(model)

    def run(self, awaitable):
        future = asyncio.ensure_future(awaitable)
        self.wait(future.done)
        return future.result()

    def wait(self, condition, timeout_ms=PATIENCE_MS):
        """Gives what `condition` gave, once that is true."""
        self.qtbot.waitUntil(lambda: bool(condition()), timeout=timeout_ms)
        return condition()

    def settle(self):
        """Lets layouts and zero-delay timers run. It counts turns, as a stall can eat a wait."""
        for _ in range(8):
            self.qtbot.wait(1)

    def send_endless(self, text):
        """With `gate.hold()`, the reply has begun and cannot end by itself."""
        chat = self.tab.chat
        sampling = replace(chat.settings.sampling, grammar='root ::= "la " root')
        chat.set_settings(replace(chat.settings, sampling=sampling))
        before = len(chat.branch)
        self.type(text)
        self.press("Return")
        return self.wait(lambda: len(chat.branch) == before + 2 and chat.branch[-1].text)

    def load(self, model, options=None):
        """Makes the model the current one, which opens a chat if no tab is open."""
        self.run(self.choice.use(model, options))
        assert model in self.models.loaded, self.window.loader.notice.text()
        return self

    def activate(self, window):
        window.activateWindow()
        self.wait(window.isActiveWindow)

    def press(self, keys):
        """A shortcut such as "Ctrl+N", pressed in whatever has the focus."""
        combination = QKeySequence(keys)[0]
        QTest.keyClick(self._focus(), combination.key(), combination.keyboardModifiers())
        # QTest leaves the modifiers down as far as QApplication knows.
        QTest.keyRelease(self.window, Qt.Key.Key_Control)

    def type(self, text):
        QTest.keyClicks(self._focus(), text)

    def click(self, widget):
        assert widget.isVisible() and widget.isEnabled()
        QTest.mouseClick(widget, Qt.MouseButton.LeftButton)

    def click_row(self, rows, title, modifiers=Qt.KeyboardModifier.NoModifier):
        """Waits until the RowList has a row with this title, and gives the place clicked."""
        number = self.wait(lambda: [n for n, row in enumerate(rows.rows) if row.title == title])[0]
        at = rows.visualRect(rows.model().index(number, 0)).center()
        QTest.mouseClick(rows.viewport(), Qt.MouseButton.LeftButton, modifiers, at)
        return at

    def pick(self, *captions):
        """Clicks through the menu that is open, and its submenus."""
        for caption in captions:
            menu = self.wait(QApplication.activePopupWidget)
            [action] = [action for action in menu.actions() if action.text().startswith(caption)]
            assert action.isEnabled()
            at = menu.actionGeometry(action).center()
            QTest.mouseClick(menu, Qt.MouseButton.LeftButton, pos=at)
            self.wait(lambda menu=menu: QApplication.activePopupWidget() is not menu)

    def command(self, words):
        """Runs the first match in the command palette."""
        self.activate(self.window)
        self.press("Ctrl+K")
        self.type(words)
        self.press("Return")

    def save_chat(self, title, *texts, **fields):
        """Saves a chat whose messages take turns, and gives its record."""
        record = chat_record(title, *texts, **fields)
        self.run(self.archive.save_chat(record.chat, record.messages))
        return record

    def dialog(self, kind):
        """The dialog of this class that is open, with the keyboard in it."""
        found = self.wait(lambda: [d for d in self.window.findChildren(kind) if d.isVisible()])
        self.activate(found[-1])
        return found[-1]

    def choose_path(self, path):
        """Types the path into the file dialog that is open."""
        name = self.dialog(QFileDialog).findChild(QLineEdit, "fileNameEdit")
        name.setText(str(path))
        QTest.keyClick(name, Qt.Key.Key_Return)
        self.activate(self.window)

    def _focus(self):
        return QApplication.activePopupWidget() or QApplication.focusWidget() or self.window


@pytest.fixture
def qt_loop(qapp):
    loop = QEventLoop(qapp)
    asyncio.set_event_loop(loop)
    asyncio._set_running_loop(loop)
    # As in the app: a collection on a worker thread could destroy Qt objects there.
    gc.disable()
    yield loop
    asyncio._set_running_loop(None)
    loop.close()
    asyncio.set_event_loop(None)
    gc.collect()
    gc.enable()


@pytest.fixture
def unstarted_app(qtbot, qt_loop, folders, caplog):
    """For tests that prepare the data folder first. A failed background task fails the test."""
    running = RunningApp(qtbot, folders)
    yield running
    if running.application:
        running.quit()
    records = [*caplog.get_records("setup"), *caplog.get_records("call"), *caplog.records]
    failures = [record for record in records if record.levelno >= logging.ERROR and record.exc_info]
    assert not failures, logging.Formatter().format(failures[0])


@pytest.fixture
def app(unstarted_app):
    """The first screen: no model and no tab."""
    return unstarted_app.start()


@pytest.fixture
def loaded_app(app, model_q8):
    """SmolLM2 is loaded, and `tab` is an empty chat with the focus."""
    return app.load(model_q8)
