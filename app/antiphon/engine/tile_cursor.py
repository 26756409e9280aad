"""Where a prefill stands among its prompt's pictures."""

from bisect import bisect_right
from concurrent.futures import Future

from antiphon.core.request import Prompt
from antiphon.core.tiles import Embeddings, Tile


class TileCursor:
    """Asks for one tile at a time, so that a stopped request leaves little work behind."""

    def __init__(self, prompt: Prompt) -> None:
        tiles = {tile.token: tile for tile in prompt.tiles}
        found = (at for at, token in enumerate(prompt.tokens) if token in tiles)
        self._starts = list(found) if tiles else []
        self._tiles = [tiles[prompt.tokens[at]] for at in self._starts]
        # Of the tile that the prefill has reached, if it has.
        self.encoding: Future[Embeddings] | None = None
        self._encoded: Tile | None = None

    def at(self, index: int) -> tuple[Tile, int] | None:
        """The tile that holds this index, and where it starts."""
        last = bisect_right(self._starts, index) - 1
        if last >= 0 and index < self._starts[last] + self._tiles[last].cells:
            return self._tiles[last], self._starts[last]
        return None

    def starts_after(self, index: int) -> list[int]:
        return self._starts[bisect_right(self._starts, index) :]

    def move_to(self, index: int) -> None:
        tile = found[0] if (found := self.at(index)) else None
        if tile is not self._encoded:
            self._encoded, self.encoding = tile, tile.encode() if tile else None

    @property
    def is_waiting(self) -> bool:
        return self.encoding is not None and not self.encoding.done()

    @property
    def error(self) -> BaseException | None:
        return self.encoding.exception() if self.encoding and self.encoding.done() else None

    @property
    def embeddings(self) -> Embeddings | None:
        if self.encoding is None or self.is_waiting or self.error:
            return None
        return self.encoding.result()
