"""A map for each loaded model."""

from pathlib import Path

from PySide6.QtWidgets import QVBoxLayout, QWidget

from antiphon.core.report import PoolSnapshot
from antiphon.services.pool_figures import PoolFigures
from antiphon.ui.dashboard import words
from antiphon.ui.dashboard.board.card import Card
from antiphon.ui.dashboard.board.legend import Legend, Mark
from antiphon.ui.dashboard.owners import Owners
from antiphon.ui.dashboard.pool_map import PoolMap
from antiphon.ui.plain_text import ElidedLabel
from antiphon.ui.theme import Theme


class PoolCard(Card):
    def __init__(self, theme: Theme, owners: Owners) -> None:
        super().__init__()
        self.name(self.tr("KV pool"))
        self.model = ElidedLabel()
        self.heading.insertWidget(1, self.model, 1)
        self.heading.setStretch(2, 0)
        self.map = PoolMap(theme, owners, pitch=11, rows=5, labelled=True)
        meanings = {
            Mark.SOLID: self.tr("running"),
            Mark.PALE: self.tr("idle"),
            Mark.OUTLINED: self.tr("kept warm"),
            Mark.SHARED: self.tr("shared"),
            Mark.ROUND: self.tr("API"),
            Mark.FREE: self.tr("free"),
        }
        self.legend = Legend(theme, meanings, self.tr("Counted by owner: places are not addresses"))
        self.column.addWidget(self.map)
        self.column.addWidget(self.legend)

    def show_pool(self, pool: PoolSnapshot | None) -> None:
        self.model.setText(pool.model.stem if pool else "")
        if pool is None:
            self.map.show_pool(None)
            self.summary.setText(words.no_model())
            return
        figures = PoolFigures.of(pool)
        self.map.show_pool(pool if figures.cells else None)
        parts = [self.tr("A fixed state for each sequence, and no cells")]
        if figures.cells:
            parts = [words.cells_text(figures.used_cells, figures.cells)]
        if figures.spared_cells:
            parts.append(self.tr("sharing spares {cells:,}").format(cells=figures.spared_cells))
        self.summary.setText(" · ".join([*parts, words.ids_text(figures.held_ids, figures.ids)]))


class Pools(QWidget):
    def __init__(self, theme: Theme, owners: Owners) -> None:
        super().__init__()
        self.cards: list[PoolCard] = []
        self._theme, self._owners = theme, owners
        self._column = QVBoxLayout(self)
        self._column.setContentsMargins(0, 0, 0, 0)

    def show_pools(self, pools: dict[Path, PoolSnapshot]) -> None:
        shown: list[PoolSnapshot | None] = [*pools.values()] or [None]
        while len(self.cards) < len(shown):
            self.cards.append(PoolCard(self._theme, self._owners))
            self._column.addWidget(self.cards[-1])
        while len(self.cards) > len(shown):
            self.cards.pop().deleteLater()
        for card, pool in zip(self.cards, shown, strict=True):
            card.show_pool(pool)
            card.legend.setVisible(card is self.cards[-1])
