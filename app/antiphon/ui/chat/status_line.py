"""The line under a transcript that says why no text is coming."""

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QProgressBar, QWidget

from antiphon.services.chats.chat_models import ChatModels
from antiphon.services.chats.open_chat import Activity
from antiphon.ui.chat.activity_words import status_of
from antiphon.ui.controls import column
from antiphon.ui.plain_text import plain_label

# A shorter wait is over before it could be read, and would only make the pane jump.
_WORTH_TELLING_MS = 250


class StatusLine(QWidget):
    def __init__(self, models: ChatModels) -> None:
        super().__init__()
        self._models = models
        self._activity: Activity | None = None
        self.label = plain_label(role="muted", wrap=True)
        self.bar = QProgressBar(maximum=1000, textVisible=False)
        self.bar.setAccessibleName(self.tr("Progress"))
        layout = column(self.label, self.bar)
        layout.setContentsMargins(4, 2, 4, 0)
        self.setLayout(layout)
        self._delay = QTimer(self, singleShot=True, interval=_WORTH_TELLING_MS)
        self._delay.timeout.connect(self.show)
        self.hide()
        models.progressed.connect(self._refresh)

    def show_activity(self, activity: Activity | None) -> None:
        self._activity = activity
        self._refresh()

    def _refresh(self) -> None:
        status = status_of(self._activity, self._models)
        self.label.setText(status.words if status else "")
        if status is None:
            self._delay.stop()
            self.hide()
            return
        self.bar.setVisible(status.fraction is not None)
        self.bar.setValue(round((status.fraction or 0) * self.bar.maximum()))
        if self.isHidden() and not self._delay.isActive():
            self._delay.start()
