"""One message in the document."""

import re

from PySide6.QtCore import QCoreApplication
from PySide6.QtGui import QTextDocument

from antiphon.core.chat import Role
from antiphon.markup.blocks import Level
from antiphon.ui.transcript.entry import BranchEntry, is_streaming, parts_of
from antiphon.ui.transcript.footer_rows import footer_rows, unseen_row
from antiphon.ui.transcript.markdown_rows import MarkdownRows
from antiphon.ui.transcript.passage import Passage
from antiphon.ui.transcript.rows import Frame, Kind, Row
from antiphon.ui.transcript.typed_rows import TypedRows
from antiphon.ui.transcript.typesetter import Typesetter

# Indexes of a section's passages.
REASONING, TEXT, FOOTER = range(3)


class Section:
    def __init__(
        self,
        entry: BranchEntry,
        document: QTextDocument,
        typesetter: Typesetter,
        unfolded: set[str],
    ) -> None:
        """`unfolded` holds the messages whose reasoning is open; it outlives paging."""
        self.entry = entry
        # Apart, so that each can grow without moving the rows of another.
        self.passages = tuple(Passage(document) for _ in (REASONING, TEXT, FOOTER))
        self._unfolded = unfolded
        self._reasoning = MarkdownRows(typesetter, (Level(is_quote=True),))
        self._answer = MarkdownRows(typesetter)
        self._typed = TypedRows()
        self._planned_for: object = None
        self._waiting = False
        self._drawn = False

    @property
    def length(self) -> int:
        return sum(passage.length for passage in self.passages)

    @property
    def is_unfolded(self) -> bool:
        return self.entry.message.id in self._unfolded

    @property
    def is_complete(self) -> bool:
        """All is drawn, and no colours or formulas are still to come."""
        return self._drawn and not self._waiting and self._planned_for is not None

    def shows(self, kind: Kind) -> bool:
        reasoning, text, _ = self.passages
        return any(row.kind is kind for row in reasoning.rows[:1] + text.rows[-1:])

    def toggle_reasoning(self) -> None:
        self._unfolded ^= {self.entry.message.id}
        self._planned_for = None

    def show_more(self) -> None:
        self._typed.show_more(self.entry.message.text)
        self._planned_for = None

    def reveal(self, pattern: re.Pattern[str], nth: int, in_reasoning: bool) -> int:
        """Brings a match out of hiding, and says which of its passage's matches it then is."""
        message = self.entry.message
        self._planned_for = None
        if in_reasoning:
            self._unfolded.add(message.id)
        return self._typed.reveal(message.text, pattern, nth) if message.role is Role.USER else nth

    def plan(self, frame: Frame, unseen_through_here: int) -> bool:
        """Works out the rows that are wanted, and answers whether some may need drawing."""
        inputs = (self.entry, frame, unseen_through_here)
        if inputs != self._planned_for or self._waiting:
            self._planned_for, self._drawn = inputs, False
            head, body = self._rows(frame)
            footer = list(footer_rows(self.entry.message, frame, body or head))
            if unseen_through_here:
                footer.append(unseen_row(unseen_through_here, frame))
            for passage, rows in zip(self.passages, (head, body, footer), strict=True):
                passage.wanted = rows
        return not self._drawn

    def draw(self, start: int, deadline: float) -> None:
        self._drawn = True
        for passage in self.passages:
            self._drawn &= passage.draw(start, deadline)
            start += passage.length

    def erase(self, start: int) -> None:
        for passage in self.passages:
            passage.wanted = []
        self.draw(start, 0)

    def _rows(self, frame: Frame) -> tuple[list[Row], list[Row]]:
        message = self.entry.message
        if message.role is Role.USER:
            return [], self._typed.rows(message, frame)
        parts, finished = parts_of(message), not is_streaming(message)
        body = self._answer.rows(parts.answer, finished, frame)
        self._waiting = self._answer.waiting
        thinking = parts.still_reasoning and not finished
        if not parts.reasoning and not thinking:
            return [], body
        caption = (
            QCoreApplication.translate("Transcript", "Thinking…")
            if thinking
            else QCoreApplication.translate("Transcript", "Reasoning")
        )
        head = [frame.row(Kind.FOLD, caption, 0.3)]
        if self.is_unfolded:
            head += self._reasoning.rows(parts.reasoning, not thinking, frame._replace(quiet=True))
            self._waiting |= self._reasoning.waiting
        if body:
            lead = frame.look.px(1.2 if head[-1].kind is Kind.CODE else 0.4)
            body[0] = body[0]._replace(gap=body[0].gap + lead)
        return head, body
