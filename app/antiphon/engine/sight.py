"""A loaded model's pictures: as tokens at once, and as embeddings when the engine needs them."""

import threading
from collections import OrderedDict
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from functools import lru_cache, partial
from typing import TYPE_CHECKING

from antiphon.core.errors import AntiphonError, Fix
from antiphon.core.files import file_identity
from antiphon.core.passing_thread import on_passing_thread
from antiphon.core.picture import Picture
from antiphon.core.picture_files import rgb_of, size_of
from antiphon.core.tiles import Embeddings, Tile, tile_token, tile_tokens
from antiphon.llama.handle import Handle, model_unloaded

if TYPE_CHECKING:
    from antiphon.llama.projector import Projector

_CACHE_BYTES = 128 << 20
# Pictures stay cut between their tiles, each as tens of megabytes of floats.
_MOST_CUT = 2


@dataclass(frozen=True, slots=True)
class Seen:
    tokens: list[int]
    tiles: tuple[Tile, ...]


class Sight:
    """Owns the projector, and the one thread that encodes with it. Safe on any thread."""

    def __init__(self, projector: "Projector", batch_tokens: int) -> None:
        self.path = projector.path
        self.identity = file_identity(projector.path)
        self._projector = projector
        self._batch_tokens = batch_tokens
        self._parts = lru_cache(maxsize=256)(projector.parts)
        self._thread = ThreadPoolExecutor(1, "pictures")
        self._lock = threading.Lock()
        self._encodings: OrderedDict[int, Future[Embeddings]] = OrderedDict()
        self._cut: OrderedDict[Picture, Handle] = OrderedDict()

    def close(self) -> None:
        """Waits for the tile that is being encoded. Those in the queue fail at once."""
        self._projector.close()
        self._thread.shutdown()
        self._drop_cut(keep=0)

    def see(self, picture: Picture) -> Seen:
        """Encodes nothing: a tile whose cells are in the pool or on disk never needs to be."""
        digest, tokens, tiles = picture.digest, [], []
        for index, part in enumerate(self._parts(size_of(picture))):
            if isinstance(part, list):
                tokens += part
                continue
            if not part.is_causal and part.cells > self._batch_tokens:
                raise AntiphonError(
                    "The projector {name} needs {cells:,} cells of a picture in one step, and a "
                    "step takes {limit:,}.",
                    "Try a smaller picture, or another model.",
                    Fix.CHOOSE_MODEL,
                    name=self.path.name,
                    cells=part.cells,
                    limit=self._batch_tokens,
                )
            token = tile_token(f"{self.identity} {digest} {index}")
            tokens += tile_tokens(token, part.cells, part.positions)
            encode = partial(self._encoding, token, picture, index)
            tiles.append(Tile(token, part.cells, part.is_causal, encode))
        return Seen(tokens, tuple(tiles))

    def _encoding(self, token: int, picture: Picture, part: int) -> Future[Embeddings]:
        with self._lock:
            future = self._encodings.pop(token, None)
            if future is None or (future.done() and future.exception()):
                future = self._start(picture, part)
            self._encodings[token] = future
            held = sum(map(_bytes_of, self._encodings.values()))
            while held > _CACHE_BYTES and len(self._encodings) > 1:
                held -= _bytes_of(self._encodings.popitem(last=False)[1])
            return future

    def _start(self, picture: Picture, part: int) -> Future[Embeddings]:
        try:
            return self._thread.submit(on_passing_thread, self._encode, picture, part)
        except RuntimeError:  # A prompt can outlive the load that it was made for.
            failed: Future[Embeddings] = Future()
            failed.set_exception(model_unloaded())
            return failed

    def _encode(self, picture: Picture, part: int) -> Embeddings:
        size = size_of(picture)
        chunks = self._cut.pop(picture, None) or self._projector.cut(size, rgb_of(picture))
        self._cut[picture] = chunks
        self._drop_cut(keep=_MOST_CUT)
        try:
            return self._projector.encode(chunks, part)
        finally:
            if all(isinstance(later, list) for later in self._parts(size)[part + 1 :]):
                self._cut.pop(picture).close()

    def _drop_cut(self, keep: int) -> None:
        while len(self._cut) > keep:
            self._cut.popitem(last=False)[1].close()


def _bytes_of(future: Future[Embeddings]) -> int:
    return future.result().values.nbytes if future.done() and not future.exception() else 0
