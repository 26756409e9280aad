"""Creating a native context, the same way for a dry run as for use."""

import ctypes
from typing import Any

from antiphon.core.batch import DRAFT_ROWS
from antiphon.core.errors import AntiphonError, Fix
from antiphon.core.model import KvType, LoadOptions
from antiphon.llama.binding import api, captured_log
from antiphon.llama.handle import Handle
from antiphon.llama.model import Model

# Also the micro-batch size, so that a step is one pass over the weights.
BATCH_TOKENS = 512
SMALLEST_POOL = 256
USUAL_OPTIONS = LoadOptions()

_GGML_TYPES = {KvType.F16: 1, KvType.Q4_0: 2, KvType.Q8_0: 8}
_FLASH_ATTENTION = {None: -1, False: 0, True: 1}


def new_context(
    model: Model, cells: int, sequences: int, threads: int, options: LoadOptions
) -> tuple[Handle, list[str]]:
    """Gives the log too. The model must outlast the handle."""
    if not 1 <= sequences <= min(cells, api.llama_max_parallel_sequences()):
        raise ValueError(f"{sequences} sequences do not suit {cells} cells")
    params = _params(cells, sequences, threads, options)
    with captured_log() as log:
        pointer = api.llama_init_from_model(model.handle.pointer, params)
    if not pointer and "cache type" in log.first_error:
        raise AntiphonError(
            "{name} cannot use a {kind} KV cache: {reason}.",
            "Choose F16.",
            Fix.LOAD_OPTIONS,
            name=model.path.name,
            kind=options.kv_type.name,
            reason=log.first_error,
        )
    if not pointer:
        raise AntiphonError(
            "A pool of {cells:,} cells cannot be allocated: {reason}.",
            "Choose a smaller pool, or fewer GPU layers.",
            Fix.LOAD_OPTIONS,
            cells=cells,
            reason=log.first_error,
        )
    if count := len(model.adapters):
        adapters, scales = zip(*model.adapters, strict=True)
        api.llama_set_adapters_lora(
            pointer,
            (api.llama_adapter_lora_p_ctypes * count)(*adapters),
            count,
            (ctypes.c_float * count)(*scales),
        )
    return Handle(pointer, api.llama_free), log.lines


def _params(cells: int, sequences: int, threads: int, options: LoadOptions) -> Any:
    params = api.llama_context_default_params()
    params.n_ctx = cells
    params.n_batch = params.n_ubatch = BATCH_TOKENS
    params.n_seq_max = sequences
    # The compute buffer grows with the rows of logits, so ask for no more than can be used.
    params.n_outputs_max = sequences + DRAFT_ROWS
    params.n_threads = params.n_threads_batch = threads
    # A lone sequence is stored the same either way, and only so can threads divide its cells.
    params.kv_unified = sequences > 1
    params.swa_full = False
    params.type_k = params.type_v = _GGML_TYPES[options.kv_type]
    params.flash_attn_type = _FLASH_ATTENTION[options.flash_attention]
    return params
