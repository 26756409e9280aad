"""The sequences as a table that sorts by any column."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QHeaderView, QTreeWidget, QTreeWidgetItem

from antiphon.services.telemetry_rows import Place, SequenceRow
from antiphon.ui.dashboard import words
from antiphon.ui.dashboard.chart import owner_color
from antiphon.ui.dashboard.owners import Owners
from antiphon.ui.figures import byte_size
from antiphon.ui.icons import glyph_icon
from antiphon.ui.plain_text import plain_tooltip
from antiphon.ui.theme import Theme

TITLE, MODEL, ID, STATE, OWN, SHARED, BYTES, PLACE, SPEED, FIRST_TOKEN, LAST_USE = range(11)
# In digits, unless the heading is wider. The title takes the rest.
_WIDTHS = (0, 10, 3, 9, 5, 5, 6, 8, 5, 6, 7)
_PADDING = 16
_NUMBERS = (ID, OWN, SHARED, BYTES, SPEED, FIRST_TOKEN, LAST_USE)
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
# The text, and what it sorts by.
Cell = tuple[str, Any]


class SequenceItem(QTreeWidgetItem):
    def __init__(self, row: SequenceRow) -> None:
        super().__init__()
        self.row = row
        self.cells: Sequence[Cell] = [("", None)] * len(_WIDTHS)
        self.color = ""
        for column in _NUMBERS:
            self.setTextAlignment(column, _RIGHT)


class SequenceTable(QTreeWidget):
    def __init__(self, theme: Theme, owners: Owners) -> None:
        super().__init__()
        self.setRootIsDecorated(False)
        self.setUniformRowHeights(True)
        self.setObjectName("sequenceTable")
        self.setAccessibleName(self.tr("Sequences"))
        self._theme, self._owners = theme, owners
        self._items: dict[tuple[Path | None, str], SequenceItem] = {}
        self._order: list[SequenceItem] = []
        self._set_up_header()
        self.itemActivated.connect(lambda item: owners.go_to(item.row.stats.owner))

    @property
    def chosen(self) -> SequenceRow | None:
        rows = (item.row for item in self._items.values() if item.isSelected())
        return next(rows, None)

    def show_rows(self, rows: Sequence[SequenceRow], several_models: bool) -> None:
        """Items are changed in place, so that only the cells that differ are painted."""
        self.setColumnHidden(MODEL, not several_models)
        chosen, before, self._items = self.chosen, self._items, {}
        for row in rows:
            key = row.model, row.stats.owner
            self._items[key] = before.get(key) or SequenceItem(row)
            self._fill(self._items[key], row)
        self._arrange(chosen)
        # Only ever wider, or the columns would jump with each change of state.
        states = {item.cells[STATE][0] for item in self._items.values()}
        widest = max(map(self.fontMetrics().horizontalAdvance, states), default=0)
        self.setColumnWidth(STATE, max(self.columnWidth(STATE), widest + _PADDING))

    def _arrange(self, chosen: SequenceRow | None) -> None:
        """Sorted here: Qt would call back into Python for each comparison of each change."""
        header = self.header()
        column, items = header.sortIndicatorSection(), self._items.values()
        known = [item for item in items if item.cells[column][1] is not None]
        known.sort(
            key=lambda item: item.cells[column][1],
            reverse=header.sortIndicatorOrder() == Qt.SortOrder.DescendingOrder,
        )
        order = known + [item for item in items if item.cells[column][1] is None]
        if list(map(id, order)) == list(map(id, self._order)):
            return
        scrolled = self.verticalScrollBar().value()
        while self.topLevelItemCount():
            self.takeTopLevelItem(0)
        self._order = order
        self.addTopLevelItems(order)
        for item in order:
            if chosen and item.row.stats.owner == chosen.stats.owner:
                self.setCurrentItem(item)
        self.verticalScrollBar().setValue(scrolled)

    def _fill(self, item: SequenceItem, row: SequenceRow) -> None:
        look = self._owners.look(row.stats.owner)
        cells = self._cells(row, look.title)
        for column, ((text, _), (old, _)) in enumerate(zip(cells, item.cells, strict=True)):
            if text != old:
                item.setText(column, text)
                if column in (TITLE, MODEL, STATE):
                    item.setToolTip(column, plain_tooltip(text))
        if (color := owner_color(self._theme, look).name()) != item.color:
            item.setIcon(TITLE, glyph_icon("circle-fill", lambda _enabled: color))
        item.row, item.cells, item.color = row, cells, color

    def _cells(self, row: SequenceRow, title: str) -> list[Cell]:
        stats, nothing = row.stats, words.NOTHING
        model, state, speed = row.model, words.state_text(stats), stats.tokens_per_s
        place = {
            Place.POOL: self.tr("pool"),
            Place.POOL_AND_DISK: self.tr("pool, disk"),
            Place.DISK: self.tr("disk"),
            Place.NOWHERE: self.tr("nowhere"),
        }[row.place]
        used_at = stats.last_used_at or None
        return [
            (" ".join(title.split()), title.casefold()),
            (model.stem if model else nothing, model),
            (nothing if stats.sequence_id is None else str(stats.sequence_id), stats.sequence_id),
            (state, state),
            (f"{stats.own_cells:,}", stats.own_cells),
            (f"{stats.shared_cells:,}", stats.shared_cells),
            (byte_size(stats.size_bytes) if stats.size_bytes else nothing, stats.size_bytes),
            (place, place),
            (f"{speed:,.1f}" if speed else nothing, speed),
            (words.duration(stats.first_token_s), stats.first_token_s),
            (words.clock_time(used_at) if used_at else nothing, used_at),
        ]

    def _set_up_header(self) -> None:
        self.setHeaderLabels(
            [
                self.tr("Tab or request"),
                self.tr("Model"),
                self.tr("ID"),
                self.tr("State"),
                self.tr("Own"),
                self.tr("Shared"),
                self.tr("Bytes"),
                self.tr("KV is in"),
                self.tr("tok/s"),
                self.tr("First token"),
                self.tr("Last use"),
            ]
        )
        header, digit = self.header(), self.fontMetrics().horizontalAdvance("0")
        header.setStretchLastSection(False)
        header.setSectionsClickable(True)
        header.setSortIndicatorShown(True)
        header.setSortIndicator(ID, Qt.SortOrder.AscendingOrder)
        header.sortIndicatorChanged.connect(lambda: self._arrange(self.chosen))
        for column, digits in enumerate(_WIDTHS):
            heading = self.fontMetrics().horizontalAdvance(self.headerItem().text(column))
            header.resizeSection(column, max(digits * digit, heading) + _PADDING)
        header.setSectionResizeMode(TITLE, QHeaderView.ResizeMode.Stretch)
        for column in _NUMBERS:
            self.headerItem().setTextAlignment(column, _RIGHT)
