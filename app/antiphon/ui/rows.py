"""The list that the sidebar, the dashboard and the command palette share."""

from collections.abc import Hashable, Sequence
from typing import NamedTuple

from PySide6.QtCore import (
    QAbstractItemModel,
    QItemSelectionModel,
    QModelIndex,
    QPersistentModelIndex,
    QRect,
    QSize,
    QStringListModel,
    Qt,
    Signal,
)
from PySide6.QtGui import QColor, QFont, QFontMetrics, QHelpEvent, QKeyEvent, QPainter
from PySide6.QtWidgets import (
    QAbstractItemView,
    QLineEdit,
    QListView,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QToolTip,
    QWidget,
)

from antiphon.ui.colors import HIGHLIGHTER
from antiphon.ui.plain_text import plain_tooltip
from antiphon.ui.theme import Theme

Index = QModelIndex | QPersistentModelIndex
_PADDING = 8
_ICON = 16
_LEFT = Qt.AlignmentFlag.AlignVCenter | Qt.AlignmentFlag.AlignLeft | Qt.TextFlag.TextSingleLine
_RIGHT = Qt.AlignmentFlag.AlignVCenter | Qt.AlignmentFlag.AlignRight


class Row(NamedTuple):
    """A tuple, since ten thousand are made at once. All of its text is plain."""

    key: Hashable
    title: str
    detail: str = ""
    trailing: str = ""
    icon: str = ""
    # A tab's colour, drawn as a dot where there is no icon.
    color_index: int | None = None
    # Where in `detail` the words to highlight start and end.
    marks: tuple[tuple[int, int], ...] = ()
    is_heading: bool = False
    is_nested: bool = False


class RowList(QListView):
    """The model holds only strings, so laying out a long list never calls into Python."""

    chosen = Signal(object)  # Row: clicked, or Enter was pressed on it
    renamed = Signal(object, str)  # Row, its new title

    def __init__(self, theme: Theme, name: str, lines: int = 1) -> None:
        super().__init__()
        self.rows: Sequence[Row] = ()
        # Outlined while something is dragged over it.
        self.drop_target: Row | None = None
        self._strings = QStringListModel(self)
        self.setModel(self._strings)
        self.setItemDelegate(_RowPainter(self, theme, lines))
        self.setAccessibleName(name)
        self.setUniformItemSizes(True)
        self.setMouseTracking(True)
        self.setEditTriggers(QAbstractItemView.EditTrigger.NoEditTriggers)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        self.clicked.connect(lambda index: self.chosen.emit(self.rows[index.row()]))

    def show_rows(self, rows: Sequence[Row]) -> None:
        """Keeps the current row and the scroll position."""
        if rows == self.rows:
            return
        current, scrolled = self.current_row(), self.verticalScrollBar().value()
        self.rows = rows
        self._strings.setStringList([f"{row.title} {row.detail}".rstrip() for row in rows])
        if current:
            self.select(current.key)
        if scrolled:
            self.doItemsLayout()
        self.verticalScrollBar().setValue(scrolled)

    def current_row(self) -> Row | None:
        index = self.currentIndex()
        return self.rows[index.row()] if index.isValid() else None

    def select(self, key: Hashable) -> None:
        number = next((number for number, row in enumerate(self.rows) if row.key == key), -1)
        index = self._strings.index(number)
        self.setCurrentIndex(index)
        # That alone adds to the selection while the Ctrl of a shortcut is down.
        self.selectionModel().select(index, QItemSelectionModel.SelectionFlag.ClearAndSelect)

    def moveCursor(
        self, action: QAbstractItemView.CursorAction, modifiers: Qt.KeyboardModifier
    ) -> QModelIndex:
        """Steps over headings, each of which has a row below it."""
        index = super().moveCursor(action, modifiers)
        if not (index.isValid() and self.rows[index.row()].is_heading):
            return index
        self.scrollTo(index)
        is_rising = action == self.CursorAction.MoveUp and index.row() > 0
        return index.siblingAtRow(index.row() + (-1 if is_rising else 1))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        is_enter = event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter)
        if not is_enter:
            super().keyPressEvent(event)
        elif self.state() != self.State.EditingState and (row := self.current_row()):
            self.chosen.emit(row)


class _RowPainter(QStyledItemDelegate):
    def __init__(self, view: RowList, theme: Theme, lines: int) -> None:
        super().__init__(view)
        self._view, self._theme, self._lines = view, theme, lines

    def sizeHint(self, option: QStyleOptionViewItem, _index: Index) -> QSize:
        return QSize(0, (option.fontMetrics.height() + 1) * self._lines + 12)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        row = self._view.rows[index.row()]
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        self._paint_background(painter, option, row)
        area = option.rect.adjusted(_PADDING + _ICON * row.is_nested, 6, -_PADDING, -6)
        line = QRect(area.x(), area.y(), area.width(), area.height() // self._lines)
        line.setLeft(line.left() + self._paint_mark(painter, line, row))
        self._paint_title(painter, QRect(line), option.font, row)
        if row.detail:
            self._paint_detail(painter, line.translated(0, line.height()), option.font, row)
        painter.restore()

    def helpEvent(
        self, event: QHelpEvent, view: QAbstractItemView, _option: object, index: Index
    ) -> bool:
        if index.isValid() and not (row := self._view.rows[index.row()]).is_heading:
            text = f"{row.title}\n{row.detail}".strip()
            QToolTip.showText(event.globalPos(), plain_tooltip(text), view)
        return True

    def updateEditorGeometry(self, editor: QWidget, option: QStyleOptionViewItem, _: Index) -> None:
        editor.setGeometry(option.rect)

    def setModelData(self, editor: QWidget, _model: QAbstractItemModel, index: Index) -> None:
        if isinstance(editor, QLineEdit) and (title := editor.text().strip()):
            self._view.renamed.emit(self._view.rows[index.row()], title)

    def _paint_background(self, painter: QPainter, option: QStyleOptionViewItem, row: Row) -> None:
        colors, state = self._theme.colors, option.state
        focused = state & QStyle.StateFlag.State_HasFocus or row is self._view.drop_target
        selected = state & QStyle.StateFlag.State_Selected
        if focused or (not row.is_heading and (selected or state & state.State_MouseOver)):
            painter.setPen(QColor(colors.accent) if focused else QColor(Qt.GlobalColor.transparent))
            painter.setBrush(QColor(colors.selection if selected else colors.hover))
            painter.drawRoundedRect(option.rect.toRectF().adjusted(0.5, 0.5, -0.5, -0.5), 6, 6)

    def _paint_mark(self, painter: QPainter, line: QRect, row: Row) -> int:
        box = QRect(line.x(), line.center().y() - _ICON // 2 + 1, _ICON, _ICON)
        if row.icon:
            self._theme.icon(row.icon).paint(painter, box)
        elif row.color_index is not None:
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(self._theme.tab_color(row.color_index))
            painter.drawEllipse(box.adjusted(4, 4, -4, -4))
        else:
            return 0
        return _ICON + 6

    def _paint_title(self, painter: QPainter, line: QRect, font: QFont, row: Row) -> None:
        painter.setPen(QColor(self._theme.colors.muted))
        painter.setFont(_smaller(font))
        if row.trailing:
            painter.drawText(line, _RIGHT, row.trailing)
            line.setRight(line.right() - painter.fontMetrics().horizontalAdvance(row.trailing) - 8)
        if row.is_heading:
            font = _smaller(font)
            font.setWeight(QFont.Weight.DemiBold)
            line.translate(0, 3)
        else:
            painter.setPen(QColor(self._theme.colors.text))
        painter.setFont(font)
        painter.drawText(line, _LEFT, _elided(painter.fontMetrics(), row.title, line))

    def _paint_detail(self, painter: QPainter, line: QRect, font: QFont, row: Row) -> None:
        painter.setFont(_smaller(font))
        metrics, text, shift = painter.fontMetrics(), row.detail, 0
        # Cut the start away until the first match is in view.
        while row.marks and shift < row.marks[0][0]:
            if metrics.horizontalAdvance(row.detail[shift : row.marks[0][1]]) < line.width() * 0.7:
                break
            shift += 1
        if shift and row.marks and (space := text.find(" ", shift - 1, row.marks[0][0])) >= 0:
            shift = space + 1
        lead = "…" if shift else ""
        highlight = QColor(HIGHLIGHTER)
        highlight.setAlpha(70)
        for start, end in row.marks:
            left, right = (metrics.horizontalAdvance(lead + text[shift:at]) for at in (start, end))
            box = QRect(line.x() + left, line.y(), right - left, line.height())
            painter.fillRect(box.intersected(line), highlight)
        painter.setPen(QColor(self._theme.colors.muted))
        painter.drawText(line, _LEFT, _elided(metrics, lead + text[shift:], line))


def _smaller(font: QFont) -> QFont:
    small = QFont(font)
    small.setPointSizeF(font.pointSizeF() * 0.9)
    return small


def _elided(metrics: QFontMetrics, text: str, line: QRect) -> str:
    return metrics.elidedText(text, Qt.TextElideMode.ElideRight, line.width())
