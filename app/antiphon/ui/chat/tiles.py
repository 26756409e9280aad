"""A grid that finds its own number of columns."""

import math
from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QGridLayout, QScrollArea, QWidget


class Tiles(QScrollArea):
    """Equal tiles in rows that are as even as they can be. It scrolls only up and down."""

    def __init__(self, tile_width: int, spacing: int, widest_tile: int = 100_000) -> None:
        super().__init__()
        self.tiles: list[QWidget] = []
        self.rows = 0
        self._tile_width = tile_width
        self._widest_tile = widest_tile
        self._board = QWidget()
        self._grid = QGridLayout(self._board)
        self._grid.setContentsMargins(0, 0, 0, 0)
        self._grid.setSpacing(spacing)
        self.setWidget(self._board)
        self.setWidgetResizable(True)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._board.setAutoFillBackground(False)
        self.viewport().setAutoFillBackground(False)

    def set_tiles(self, tiles: Sequence[QWidget]) -> None:
        """Tiles that are left out are deleted."""
        for tile in self.tiles:
            if tile not in tiles:
                self._grid.removeWidget(tile)
                tile.hide()
                tile.deleteLater()
        self.tiles = list(tiles)
        self._arrange()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if self._rows_needed() != self.rows:
            self._arrange()

    def _rows_needed(self) -> int:
        return math.ceil(len(self.tiles) / max(1, self.width() // self._tile_width))

    def _arrange(self) -> None:
        self.rows = self._rows_needed()
        columns = math.ceil(len(self.tiles) / max(1, self.rows))
        for index, tile in enumerate(self.tiles):
            self._grid.removeWidget(tile)
            self._grid.addWidget(tile, *divmod(index, columns))
            tile.show()
        for index in range(self._grid.columnCount()):
            self._grid.setColumnStretch(index, int(index < columns))
        for index in range(self._grid.rowCount()):
            self._grid.setRowStretch(index, int(index < self.rows))
        self._board.setMaximumWidth(max(1, columns) * self._widest_tile)
        self.updateGeometry()
