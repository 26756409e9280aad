"""Decoding some of a picture's cells, which go in as embeddings and not as tokens."""

from typing import Any

import numpy as np

from antiphon.core.batch import TileRun
from antiphon.llama.binding import api
from antiphon.llama.handle import Handle

_GRID_ROPES = (api.LLAMA_ROPE_TYPE_MROPE, api.LLAMA_ROPE_TYPE_IMROPE)


def decode_tile(context: Any, run: TileRun) -> int:
    """Gives llama.cpp's status. It aborts on more cells than one pass takes."""
    tile, model = run.embeddings, api.llama_get_model(context)
    values = np.ascontiguousarray(tile.values[run.start : run.end], np.float32)
    cells, width = values.shape
    if not 0 < cells <= api.llama_n_ubatch(context):
        raise ValueError(f"{cells} cells of a picture do not suit one pass")
    if not tile.is_causal and cells < len(tile.values):
        raise ValueError("cells that attend to each other cannot be decoded apart")
    has_grid = api.llama_model_rope_type(model) in _GRID_ROPES
    if width != api.llama_model_n_embd_inp(model) or has_grid != (tile.grid is not None):
        raise ValueError("the picture was encoded for another model")

    positions = _positions(run)
    with Handle(api.llama_batch_init(cells, 0, 1), api.llama_batch_free) as rows:
        for row in range(cells):
            rows.pointer.n_seq_id[row], rows.pointer.logits[row] = 1, False
            rows.pointer.seq_id[row][0] = run.sequence_id
        batch = api.llama_batch.from_buffer_copy(rows.pointer)
        batch.n_tokens, batch.token = cells, None
        batch.embd = np.ctypeslib.as_ctypes(values.ravel())
        batch.pos = np.ctypeslib.as_ctypes(positions)
        api.llama_set_causal_attn(context, tile.is_causal)
        try:
            return int(api.llama_decode(context, batch))
        finally:
            api.llama_set_causal_attn(context, True)


def _positions(run: TileRun) -> Any:
    if run.embeddings.grid is None:
        return run.position + np.arange(run.start, run.end, dtype=np.int32)
    # All times, then all rows, all columns, and a fourth part that is unused.
    sections = np.zeros((4, run.end - run.start), np.int32)
    sections[1:3] = run.embeddings.grid[run.start : run.end].T
    sections[:3] += run.position
    return sections.ravel()
