"""The tab in which many questions are put to one document."""

from collections.abc import Callable
from functools import cached_property
from pathlib import Path

from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QWidget
from shiboken6 import isValid

from antiphon.core.errors import AntiphonError, Problem
from antiphon.services.chats.questions import Questions
from antiphon.ui.chat.answers_board import AnswersBoard
from antiphon.ui.chat.command import Command, Offer
from antiphon.ui.chat.group_tab import GroupTab
from antiphon.ui.chat.tab_frame import TabFrame
from antiphon.ui.dialogs import ask_for_path


class QuestionsPane(GroupTab[Questions]):
    @property
    def title(self) -> str:
        return self.group.saved.title or self.tr("New questions")

    @cached_property
    def board(self) -> AnswersBoard:
        board = AnswersBoard(self.group, self._chats.models, self._theme)
        board.list.opened.connect(self._open)
        board.open_button.clicked.connect(lambda: self._open(board.list.currentIndex().row()))
        board.export_button.clicked.connect(self._ask_target)
        return board

    def reveal(self, message_id: str) -> None:
        for number, chat in enumerate(self.group.answers):
            if message_id in chat.tree:
                self.board.list.go_to(number)

    def _make_body(self) -> QWidget:
        return self.board

    def _set_up(self, frame: TabFrame) -> None:
        editor = frame.compose_for(self.chat).editor
        keys = QKeySequence("Ctrl+Return").toString(QKeySequence.SequenceFormat.NativeText)
        hint = self.tr("One question on each line. {keys} asks them all.")
        editor.setPlaceholderText(hint.format(keys=keys))
        editor.setAccessibleName(self.tr("Questions, one on each line"))
        editor.enter_sends = False
        editor.set_fewest_lines(2)
        self.chat.refused.connect(self._show_problem)

    def _send(self) -> None:
        self.group.ask()

    def _own_offer(self) -> Offer:
        offer: dict[Command, Callable[[], object]] = {}
        if self.group.answers:
            offer[Command.GO_TO_MESSAGES] = self.board.list.setFocus
            offer[Command.EXPORT_ANSWERS] = self._ask_target
        if not self.busy and self.group.unfinished:
            offer[Command.CONTINUE] = self.group.finish
        return offer

    def _show_problem(self, problem: Problem) -> None:
        self.composer.notice.show_problem(problem)

    def _open(self, number: int) -> None:
        self.chat_opened.emit(self._chats.share(self.group.answers[max(0, number)]))

    def _ask_target(self) -> None:
        ask_for_path(
            self,
            self.tr("Export the answers"),
            self.tr("Markdown (*.md);;CSV (*.csv)"),
            lambda target: self._chats.workers.spawn(self._export(target)),
            start=Path.home() / (self.tr("Answers") + ".md"),
            saving=True,
        )

    async def _export(self, target: Path) -> None:
        try:
            await self.group.export(target)
        except AntiphonError as error:
            self.chat.refused.emit(error.problem)
        else:
            if isValid(self):
                self.composer.notice.show_note(self.tr("Saved as {path}").format(path=target))
