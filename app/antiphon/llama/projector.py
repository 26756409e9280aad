"""A vision model's projector (llama.cpp's mtmd), which turns pixels into embeddings."""

import ctypes
import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import numpy as np
from llama_cpp import mtmd_cpp

from antiphon.core.errors import AntiphonError, Fix
from antiphon.core.tiles import Embeddings
from antiphon.llama.binding import api, captured_log, log_callback
from antiphon.llama.handle import Handle
from antiphon.llama.model import Model

_mtmd: Any = mtmd_cpp
_mtmd.mtmd_log_set(log_callback, ctypes.c_void_p())


@dataclass(frozen=True, slots=True)
class TileShape:
    cells: int
    positions: int
    is_causal: bool


# The tokens that the model wants around and between a picture's tiles, and the tiles.
Parts = list[list[int] | TileShape]


class Projector:
    """`parts` is safe on any thread. Only one thread at a time may `encode`."""

    def __init__(self, path: Path, model: Model, threads: int) -> None:
        self.path = path
        self._model = model
        params = _mtmd.mtmd_context_params_default()
        params.use_gpu, params.n_threads = bool(model.gpu_layers), threads
        # Warming up would reserve memory for the largest picture, in chats that have none.
        params.warmup = params.print_timings = False
        with model.handle.borrowed() as weights, captured_log() as log:
            pointer = _mtmd.mtmd_init_from_file(os.fsencode(path), weights, params)
            self._width: int = api.llama_model_n_embd_inp(weights)
        if not pointer:
            raise self.unusable(log.first_error.splitlines()[0].removeprefix("error: "))
        self._handle = Handle(pointer, _mtmd.mtmd_free)
        # Some projectors are only for sound.
        self.sees: bool = _mtmd.mtmd_support_vision(pointer)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_error: object) -> None:
        self.close()

    def close(self) -> None:
        self._handle.close()

    def parts(self, size: tuple[int, int]) -> Parts:
        """Needs no pixels, and so is quick."""
        with self.cut(size, None) as chunks, self._borrowed() as pointer:
            return [self._part(pointer, chunk) for chunk in _each(chunks)]

    def cut(self, size: tuple[int, int], rgb: bytes | None) -> Handle:
        """The picture scaled and cut into its parts, which the caller closes."""
        if rgb is not None and len(rgb) != 3 * size[0] * size[1]:
            raise ValueError(f"{len(rgb)} bytes are not {size} pixels")
        pixels = ctypes.cast(ctypes.c_char_p(rgb), ctypes.POINTER(ctypes.c_uint8))
        bitmap = _mtmd.mtmd_bitmap_init(*size, pixels)
        with Handle(bitmap, _mtmd.mtmd_bitmap_free), ExitStack() as on_failure:
            chunks = Handle(_mtmd.mtmd_input_chunks_init(), _mtmd.mtmd_input_chunks_free)
            on_failure.enter_context(chunks)
            part = ctypes.pointer(ctypes.pointer(_mtmd.mtmd_input_part(bitmap=bitmap)))
            with self._borrowed() as pointer, captured_log() as log:
                if _mtmd.mtmd_tokenize_from_parts(pointer, chunks.pointer, part, 1, False):
                    raise self._failed(log.first_error)
            on_failure.pop_all()
        return chunks

    def encode(self, chunks: Handle, part: int) -> Embeddings:
        chunk = _each(chunks)[part]
        with self._borrowed() as pointer, captured_log() as log:
            shape = self._part(pointer, chunk)
            if not isinstance(shape, TileShape) or _mtmd.mtmd_encode_chunk(pointer, chunk):
                raise self._failed(log.first_error)
            output = _mtmd.mtmd_get_output_embd(pointer)
            values = np.ctypeslib.as_array(output, (shape.cells, self._width)).copy()
            grid = self._grid(chunk, shape) if _mtmd.mtmd_decode_use_mrope(pointer) else None
        if not np.isfinite(values).all():
            raise self._failed("it computes invalid numbers")
        return Embeddings(values, grid, shape.is_causal)

    @contextmanager
    def _borrowed(self) -> Iterator[Any]:
        """The projector goes on using the model's vocabulary."""
        with self._model.handle.borrowed(), self._handle.borrowed() as pointer:
            yield pointer

    def _part(self, pointer: Any, chunk: Any) -> list[int] | TileShape:
        if _mtmd.mtmd_input_chunk_get_type(chunk) == _mtmd.MTMD_INPUT_CHUNK_TYPE_TEXT:
            count = ctypes.c_size_t()
            text = _mtmd.mtmd_input_chunk_get_tokens_text(chunk, ctypes.byref(count))
            tokens: list[int] = text[: count.value]
            if min(tokens, default=0) < 0:
                raise self.unusable("the model lacks the tokens that mark a picture")
            return tokens
        return TileShape(
            _mtmd.mtmd_input_chunk_get_n_tokens(chunk),
            _mtmd.mtmd_input_chunk_get_n_pos(chunk),
            not _mtmd.mtmd_decode_use_non_causal(pointer, chunk),
        )

    def _grid(self, chunk: Any, shape: TileShape) -> Any:
        """Other layouts than one grid at one position depend on more than where they start."""
        tile = _mtmd.mtmd_input_chunk_get_tokens_image(chunk)
        places = [_mtmd.mtmd_image_tokens_get_decoder_pos(tile, 1, i) for i in range(shape.cells)]
        if any((place.t, place.z) != (1, 0) or not (place.x and place.y) for place in places):
            raise self.unusable("it places a picture's cells in a way that is not supported")
        return np.array([(place.y - 1, place.x - 1) for place in places])

    def unusable(self, reason: str) -> AntiphonError:
        return AntiphonError(
            "The projector {name} cannot be used with this model: {reason}.",
            "Download the model's own projector, or switch pictures off in the load options.",
            Fix.LOAD_OPTIONS,
            name=self.path.name,
            reason=reason,
        )

    def _failed(self, reason: str) -> AntiphonError:
        return AntiphonError(
            "The projector {name} could not read a picture: {reason}.",
            "Try a smaller picture, or close other programs.",
            name=self.path.name,
            reason=reason,
        )


def _each(chunks: Handle) -> list[Any]:
    count = _mtmd.mtmd_input_chunks_size(chunks.pointer)
    return [_mtmd.mtmd_input_chunks_get(chunks.pointer, index) for index in range(count)]
