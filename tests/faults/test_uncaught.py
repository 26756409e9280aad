import threading

import pytest
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication

from antiphon.cli.logs import log_loop_failure, logging_to
from antiphon.cli.uncaught import showing_failures
from antiphon.core.errors import AntiphonError
from antiphon.ui.recovery.failure_dialog import FailureDialog
from tests.faults.driven import SECRET


@pytest.fixture
def watched(app, folders, qt_loop, caplog):
    qt_loop.set_exception_handler(log_loop_failure)
    with showing_failures(app.window):
        yield app
    caplog.get_records("call").clear()


async def failing(error):
    raise error


def test_failures_anywhere_share_one_dialog_without_chat_text(watched, folders, qt_loop):
    app = watched
    with logging_to(folders.log_file):
        for _ in range(3):
            QTimer.singleShot(0, lambda: int(SECRET))
        app.workers.spawn(failing(LookupError(SECRET)))
        qt_loop.call_soon(lambda: getattr(app.window, SECRET))
        (thread := threading.Thread(target=lambda: {}[SECRET])).start()
        thread.join()
        dialog = app.dialog(FailureDialog)
        kinds = ("ValueError", "LookupError", "AttributeError", "KeyError")
        app.wait(lambda: all(kind in dialog.details.toPlainText() for kind in kinds))
    app.click(dialog.copy_button)
    copied = QApplication.clipboard().text()
    assert [copied.count(f"\n{kind}") for kind in kinds] == [1, 1, 1, 1]
    assert "Python 3" in copied and SECRET not in copied + folders.log_file.read_text("utf-8")
    assert app.window.findChildren(FailureDialog) == [dialog]


def test_a_failure_with_a_remedy_is_a_notice(watched):
    watched.workers.spawn(failing(AntiphonError("The disk is full.")))
    watched.wait(lambda: watched.window.notice.text() == "The disk is full.")
    assert not watched.window.findChildren(FailureDialog)
