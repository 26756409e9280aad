"""A table of plain text, with one row chosen at a time."""

from collections.abc import Hashable, Sequence
from typing import Any, NamedTuple

from PySide6.QtCore import QAbstractTableModel, QModelIndex, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent
from PySide6.QtWidgets import QHeaderView, QTableView

from antiphon.ui.plain_text import plain_tooltip
from antiphon.ui.rows import Index
from antiphon.ui.theme import Theme

_Role = Qt.ItemDataRole
_ROOT = QModelIndex()
_CELL_PADDING = 20
_MOST_LETTERS = 22


class Cell(NamedTuple):
    text: str = ""
    # What it sorts by, if not its text.
    number: float = 0
    # A colour token.
    color: str = "text"
    columns: int = 1
    icon: str = ""


class TableRow(NamedTuple):
    key: Hashable
    cells: Sequence[Cell]


class Table(QTableView):
    current_changed = Signal()
    # A row was double-clicked, or Enter was pressed on it.
    chosen = Signal()

    def __init__(self, theme: Theme, name: str, titles: Sequence[str], wide_column: int) -> None:
        super().__init__()
        self._rows = _Rows(self, theme, titles)
        self._wide_column, self._is_filling = wide_column, False
        self.setModel(self._rows)
        self.setAccessibleName(name)
        self.setSelectionBehavior(self.SelectionBehavior.SelectRows)
        self.setSelectionMode(self.SelectionMode.SingleSelection)
        self.setVerticalScrollMode(self.ScrollMode.ScrollPerPixel)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setTabKeyNavigation(False)
        self.setShowGrid(False)
        self.setWordWrap(False)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 14)
        header = self.horizontalHeader()
        header.setDefaultAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter)
        header.setHighlightSections(False)
        header.setSectionResizeMode(wide_column, QHeaderView.ResizeMode.Stretch)
        header.sortIndicatorChanged.connect(lambda: self.show_rows(self.rows))
        self.doubleClicked.connect(self.chosen)

    @property
    def rows(self) -> Sequence[TableRow]:
        return self._rows.rows

    def allow_sorting(self) -> None:
        self.horizontalHeader().setSortIndicatorShown(True)
        self.horizontalHeader().setSortIndicator(self._wide_column, Qt.SortOrder.AscendingOrder)

    def current_key(self) -> Hashable:
        index = self.currentIndex()
        return self.rows[index.row()].key if index.isValid() else None

    def select(self, key: Hashable) -> None:
        """The first row, if none has this key."""
        number = next((number for number, row in enumerate(self.rows) if row.key == key), 0)
        self.setCurrentIndex(self._rows.index(number, 0))

    def show_rows(self, rows: Sequence[TableRow]) -> None:
        """Keeps the current row and the scroll position."""
        current, scrolled = self.current_key(), self.verticalScrollBar().value()
        self._is_filling = True
        self._rows.replace(self._sorted(rows))
        self.clearSpans()
        for number, row in enumerate(self.rows):
            for column, cell in enumerate(row.cells):
                if cell.columns > 1:
                    self.setSpan(number, column, 1, cell.columns)
        self._fit_columns()
        self.select(current)
        self.verticalScrollBar().setValue(scrolled)
        self._is_filling = False
        self.current_changed.emit()

    def currentChanged(self, current: Index, previous: Index) -> None:
        super().currentChanged(current, previous)
        if not self._is_filling:
            self.current_changed.emit()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.chosen.emit()
        else:
            super().keyPressEvent(event)

    def _sorted(self, rows: Sequence[TableRow]) -> Sequence[TableRow]:
        header = self.horizontalHeader()
        if not header.isSortIndicatorShown():
            return rows
        column = header.sortIndicatorSection()
        return sorted(
            rows,
            key=lambda row: (row.cells[column].number, row.cells[column].text.casefold()),
            reverse=header.sortIndicatorOrder() == Qt.SortOrder.DescendingOrder,
        )

    def _fit_columns(self) -> None:
        metrics = self.fontMetrics()
        for column, title in enumerate(self._rows.titles):
            cells = (row.cells[column] for row in self.rows)
            texts = {title, *(cell.text for cell in cells if cell.columns == 1)}
            width = max(map(metrics.horizontalAdvance, texts)) + _CELL_PADDING
            self.setColumnWidth(column, min(width, metrics.averageCharWidth() * _MOST_LETTERS))


class _Rows(QAbstractTableModel):
    def __init__(self, table: Table, theme: Theme, titles: Sequence[str]) -> None:
        super().__init__(table)
        self.rows: Sequence[TableRow] = ()
        self.titles, self._theme = titles, theme

    def replace(self, rows: Sequence[TableRow]) -> None:
        self.beginResetModel()
        self.rows = rows
        self.endResetModel()

    def rowCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.rows)

    def columnCount(self, _parent: Index = _ROOT) -> int:
        return len(self.titles)

    def headerData(self, section: int, way: Qt.Orientation, role: int = _Role.DisplayRole) -> Any:
        is_title = role == _Role.DisplayRole and way == Qt.Orientation.Horizontal
        return self.titles[section] if is_title else None

    def data(self, index: Index, role: int = _Role.DisplayRole) -> Any:
        cell = self.rows[index.row()].cells[index.column()]
        match role:
            case _Role.DisplayRole:
                return cell.text
            case _Role.ForegroundRole:
                return QColor(getattr(self._theme.colors, cell.color))
            case _Role.DecorationRole if cell.icon:
                return self._theme.icon(cell.icon)
            case _Role.ToolTipRole:
                return plain_tooltip(cell.text)
        return None
