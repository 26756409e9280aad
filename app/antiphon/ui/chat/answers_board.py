"""The body of a tab of questions."""

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QPushButton, QStackedWidget, QWidget

from antiphon.core.chat import StopReason
from antiphon.services.chats.chat_models import ChatModels
from antiphon.services.chats.open_chat import OpenChat
from antiphon.services.chats.questions import Questions
from antiphon.ui.chat.activity_words import status_of
from antiphon.ui.chat.answer_list import Answer, AnswerList
from antiphon.ui.chat.footer import Footer
from antiphon.ui.chat.status_line import StatusLine
from antiphon.ui.controls import column, row
from antiphon.ui.notice import problem_text
from antiphon.ui.plain_text import ElidedLabel, plain_label
from antiphon.ui.theme import Theme, set_role
from antiphon.ui.transcript.entry import parts_of
from antiphon.ui.transcript.footer_rows import stop_text

_REFRESH_MS = 100


class AnswersBoard(QWidget):
    def __init__(self, group: Questions, models: ChatModels, theme: Theme) -> None:
        super().__init__()
        self._group = group
        self._models = models
        self.tally = ElidedLabel(role="muted")
        self.open_button = QPushButton(self.tr("Open"))
        self.open_button.setAccessibleName(self.tr("Open the selected answer as a tab"))
        self.export_button = QPushButton(self.tr("Export…"))
        for button in (self.open_button, self.export_button):
            set_role(button, "chip")
        self.list = AnswerList(theme)
        self.status = StatusLine(models)
        top = QWidget()
        top.setLayout(row(self.tally, self.open_button, self.export_button, grow=self.tally))
        top.setContentsMargins(10, 8, 4, 0)
        self._pages = QStackedWidget()
        self._pages.addWidget(self._invitation())
        self._pages.addWidget(Footer(top, self.list))
        self.setLayout(column(self._pages, Footer(self.status), grow=self._pages, spacing=0))
        self._timer = QTimer(self, singleShot=True, interval=_REFRESH_MS)
        self._timer.timeout.connect(self._refresh)
        group.changed.connect(self._refresh_soon)
        group.progressed.connect(self._refresh_soon)
        self._refresh()

    def showEvent(self, _event: QShowEvent) -> None:
        self._refresh()

    def _invitation(self) -> QWidget:
        title = plain_label(self.tr("One document, many questions"), "heading", wrap=True)
        hint = self.tr(
            "Drop a document here and type a question on each line. The model reads it once."
        )
        page, labels = QWidget(), (title, plain_label(hint, "muted", wrap=True))
        for label in labels:
            label.setAlignment(Qt.AlignmentFlag.AlignCenter)
        layout = column(*labels)
        layout.setContentsMargins(16, 0, 16, 0)
        layout.insertStretch(0)
        layout.addStretch()
        page.setLayout(layout)
        return page

    def _refresh_soon(self) -> None:
        if self.isVisible() and not self._timer.isActive():
            self._timer.start()

    def _refresh(self) -> None:
        chats, preparing = self._group.answers, self._group.preparing
        self.list.show_answers([self._answer(chat) for chat in chats])
        self._pages.setCurrentIndex(int(bool(chats)))
        self.status.show_activity(preparing.activity if preparing else None)
        unfinished = self._group.unfinished
        done = sum(not chat.busy for chat in chats) - len(unfinished)
        self.tally.setText(
            self.tr("{done} of {count} answered").format(done=done, count=len(chats))
        )

    def _answer(self, chat: OpenChat) -> Answer:
        question, *rest = chat.branch
        status = status_of(chat.activity, self._models)
        if not rest:
            return Answer(question.text, "", status.words if status else self.tr("Stopped"))
        parts, reply = parts_of(rest[0]), rest[0].reply
        if status and len(rest) == 1:
            remark = status.words
        elif reply and reply.problem:
            remark = problem_text(reply.problem)
        elif reply and reply.stop_reason:
            remark = (
                "" if reply.stop_reason is StopReason.END_OF_TURN else stop_text(reply.stop_reason)
            )
        else:
            remark = self.tr("Thinking…") if parts.still_reasoning else ""
        return Answer(question.text, parts.answer, remark)
