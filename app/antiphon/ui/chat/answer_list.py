"""Questions and their answers, in one list."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import NamedTuple

from PySide6.QtCore import QRect, QSize, QStringListModel, Qt, Signal
from PySide6.QtGui import QColor, QFont, QFontMetrics, QKeyEvent, QKeySequence, QPainter
from PySide6.QtWidgets import (
    QApplication,
    QListView,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
)

from antiphon.markup.plain import plain_text
from antiphon.ui.controls import zoomed_font
from antiphon.ui.rows import Index
from antiphon.ui.theme import Theme

_PADDING = 10
_GAP = 3
# The rest of an answer is read in its tab.
_SHOWN_CHARACTERS = 900
_WRAPPED = Qt.TextFlag.TextWordWrap | Qt.TextFlag.TextExpandTabs
# Every row in sight is painted again whenever one grows.
_without_marks = lru_cache(maxsize=128)(plain_text)


class Answer(NamedTuple):
    question: str
    text: str
    # What it waits for, or why it ended early.
    remark: str


class AnswerList(QListView):
    """Rows are painted rather than built from widgets, so that hundreds cost little."""

    opened = Signal(int)

    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self.answers: list[Answer] = []
        self._theme = theme
        self._spoken = QStringListModel(self)
        self._painter = _AnswerPainter(self, theme)
        self.setModel(self._spoken)
        self.setItemDelegate(self._painter)
        self.setAccessibleName(self.tr("Answers"))
        self.setEditTriggers(self.EditTrigger.NoEditTriggers)
        self.setResizeMode(self.ResizeMode.Adjust)
        self.setVerticalScrollMode(self.ScrollMode.ScrollPerPixel)
        self.verticalScrollBar().setSingleStep(20)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setMouseTracking(True)
        self.doubleClicked.connect(lambda index: self.opened.emit(index.row()))
        theme.changed.connect(self._zoom)
        self._zoom()

    def show_answers(self, answers: Sequence[Answer]) -> None:
        before, self.answers = self.answers, list(answers)
        if len(answers) > len(before):
            self._spoken.insertRows(len(before), len(answers) - len(before))
        elif len(answers) < len(before):
            self._spoken.removeRows(len(answers), len(before) - len(answers))
        for number, answer in enumerate(answers):
            if before[number : number + 1] != [answer]:
                self._spoken.setData(self._spoken.index(number), "\n".join(answer))
        self.scheduleDelayedItemsLayout()

    def go_to(self, number: int) -> None:
        self.setCurrentIndex(self._spoken.index(number))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        current = self.currentIndex()
        if current.isValid() and event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.opened.emit(current.row())
        elif current.isValid() and event.matches(QKeySequence.StandardKey.Copy):
            QApplication.clipboard().setText(self.answers[current.row()].text)
        else:
            super().keyPressEvent(event)

    def _zoom(self) -> None:
        self.setFont(zoomed_font(self._theme))


class _AnswerPainter(QStyledItemDelegate):
    def __init__(self, view: AnswerList, theme: Theme) -> None:
        super().__init__(view)
        self._view, self._theme = view, theme
        # One growing answer makes the list ask for every row's height.
        self._measured: dict[int, tuple[object, list[int]]] = {}

    def sizeHint(self, _option: QStyleOptionViewItem, index: Index) -> QSize:
        heights = [height for height in self._heights(index.row()) if height]
        return QSize(0, sum(heights) + _GAP * (len(heights) - 1) + 2 * _PADDING)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        colors, state = self._theme.colors, option.state
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        focused = state & QStyle.StateFlag.State_HasFocus
        if focused or state & (QStyle.StateFlag.State_Selected | QStyle.StateFlag.State_MouseOver):
            painter.setPen(QColor(colors.accent if focused else colors.border))
            painter.setBrush(QColor(colors.raised))
            painter.drawRoundedRect(option.rect.toRectF().adjusted(0.5, 0.5, -0.5, -0.5), 8, 8)
        top = option.rect.top() + _PADDING
        inks = colors.text, colors.text, colors.muted
        parts, heights = self._parts(index.row()), self._heights(index.row())
        for (text, font), height, ink in zip(parts, heights, inks, strict=True):
            painter.setFont(font)
            painter.setPen(QColor(ink))
            area = QRect(option.rect.left() + _PADDING, top, self._width(), height)
            painter.drawText(area, _WRAPPED, text)
            top += height + _GAP if height else 0
        painter.restore()

    def _width(self) -> int:
        return self._view.viewport().width() - 2 * _PADDING

    def _parts(self, number: int) -> list[tuple[str, QFont]]:
        question, text, remark = self._view.answers[number]
        font, strong = self._view.font(), QFont(self._view.font())
        strong.setWeight(QFont.Weight.DemiBold)
        return [
            (_opening(f"{number + 1}. {question}", str.strip), strong),
            (_opening(text, _without_marks), font),
            (remark, font),
        ]

    def _heights(self, number: int) -> list[int]:
        key = self._view.answers[number], self._width(), self._theme.zoom
        if number not in self._measured or self._measured[number][0] != key:
            room = QRect(0, 0, self._width(), 0)
            self._measured[number] = (
                key,
                [
                    QFontMetrics(font).boundingRect(room, _WRAPPED, text).height() if text else 0
                    for text, font in self._parts(number)
                ],
            )
        return self._measured[number][1]


def _opening(text: str, tidy: Callable[[str], str]) -> str:
    return tidy(text[:_SHOWN_CHARACTERS]) + "…" * (len(text) > _SHOWN_CHARACTERS)
