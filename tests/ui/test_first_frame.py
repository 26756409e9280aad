from PySide6.QtCore import QEvent, QObject
from PySide6.QtGui import QWindow


class ShownWindows(QObject):
    count = 0

    def eventFilter(self, watched, event):
        self.count += event.type() == QEvent.Type.Show and isinstance(watched, QWindow)
        return False


def test_no_other_window_flashes_up_at_the_start(qapp, unstarted_app):
    qapp.installEventFilter(shown := ShownWindows())
    unstarted_app.start()
    qapp.removeEventFilter(shown)
    assert shown.count == 1
