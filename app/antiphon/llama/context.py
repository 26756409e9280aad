"""One llama context with unified KV. Arguments that would abort the process stop here."""

import ctypes
import logging
from collections.abc import Sequence
from contextlib import AbstractContextManager, ExitStack
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from antiphon.core.batch import DRAFT_ROWS, DecodeResult, Run, TileRun
from antiphon.core.buffers import blank_buffer
from antiphon.core.errors import AntiphonError, Fix
from antiphon.core.model import KvType, LoadOptions, MemoryFamily, PoolShape
from antiphon.core.report import TokenOdds
from antiphon.core.request import Prompt
from antiphon.core.sampling import Sampling
from antiphon.llama.binding import api, captured_log
from antiphon.llama.buffers import allocation_in
from antiphon.llama.cache_sizes import CacheSizes
from antiphon.llama.context_setup import USUAL_OPTIONS, new_context
from antiphon.llama.handle import Handle
from antiphon.llama.model import Model
from antiphon.llama.sampler import Sampler
from antiphon.llama.stop_flag import stopped_by
from antiphon.llama.tile_batch import decode_tile

log = logging.getLogger(__name__)

_RESULTS = {1: DecodeResult.NO_ROOM, 2: DecodeResult.INTERRUPTED}
# A saved cell has a position, a count and one sequence ID.
_CELL_RECORD_BYTES = 12


class Context:
    def __init__(
        self,
        model: Model,
        cells: int,
        sequences: int,
        threads: int,
        options: LoadOptions = USUAL_OPTIONS,
    ) -> None:
        self._model = model
        self._logit_rows: dict[int, range] = {}
        self.can_be_stopped = not model.gpu_layers
        is_flash = options.flash_attention is not False and options.kv_type is KvType.F16
        self.has_fast_kernel = is_flash and not model.gpu_layers
        with ExitStack() as owned:
            owned.enter_context(model.handle.borrowed())
            self.layout = f"kv={options.kv_type} flash={options.flash_attention} unified"
            handle, lines = new_context(model, cells, sequences, threads, options)
            self._handle = owned.enter_context(handle)
            pointer = handle.pointer
            self._sequences = sequences
            self._batch_tokens: int = api.llama_n_batch(pointer)
            batch = api.llama_batch_init(self._batch_tokens, 0, 1)
            self._batch = owned.enter_context(Handle(batch, api.llama_batch_free))
            self.sizes = CacheSizes.from_log(lines)
            with captured_log() as first_step:
                family = self._probe_family()
            self.allocation = allocation_in([*model.log_lines, *lines, *first_step.lines])
            cells = api.llama_n_ctx(pointer)
            trained = cells if options.past_trained_length else model.trained_tokens or cells
            self.shape = PoolShape(
                family=family,
                cells=cells,
                sequences=sequences,
                batch_tokens=self._batch_tokens,
                chat_tokens=min(cells, trained),
                bytes_per_cell=self.sizes.bytes_per_cell,
                state_bytes_per_sequence=self.sizes.bytes_per_sequence(model.window),
                window=model.window,
                window_cells=self.sizes.window_cells,
            )
            self._owned = owned.pop_all()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_error: object) -> None:
        self.close()

    def close(self) -> None:
        self._owned.close()

    @cached_property
    def end_tokens(self) -> frozenset[int]:
        return self._model.vocabulary.end_tokens

    def piece(self, token: int) -> bytes:
        return self._model.vocabulary.piece(token)

    def knows(self, tokens: Sequence[int]) -> bool:
        return bool(tokens) and min(tokens) >= 0 and max(tokens) < self._model.vocabulary.size

    def decode(self, runs: Sequence[Run]) -> DecodeResult:
        rows = sum(run.rows for run in runs)
        if not 0 < rows <= self._batch_tokens:
            raise ValueError(f"{rows} tokens do not suit a batch of {self._batch_tokens}")
        if len({self._checked(run.sequence_id) for run in runs}) < len(runs):
            raise ValueError("a sequence may have only one run")
        if sum(run.logit_rows for run in runs) > self._sequences + DRAFT_ROWS:
            raise ValueError("more rows of logits are wanted than were reserved")
        self._model.files.check_not_overwritten()
        self._logit_rows = {}
        logit_rows = self._fill_batch(runs)
        result = self._finish(api.llama_decode(self._handle.pointer, self._batch.pointer))
        if result is DecodeResult.DONE:
            self._logit_rows = logit_rows
            for run in runs:
                if run.filler_rows:
                    self.remove(run.sequence_id, run.position + len(run.tokens))
        return result

    def decode_tile(self, run: TileRun) -> DecodeResult:
        self._checked(run.sequence_id)
        self._model.files.check_not_overwritten()
        self._logit_rows = {}
        return self._finish(decode_tile(self._handle.pointer, run))

    def stopped_by(self, flag: bytearray) -> AbstractContextManager[None]:
        return stopped_by(self._handle.pointer, flag)

    def _finish(self, status: int) -> DecodeResult:
        if status in _RESULTS:
            return _RESULTS[status]
        if status:
            log.error("llama_decode returned %d", status)
            return DecodeResult.FAILED
        api.llama_synchronize(self._handle.pointer)  # A GPU returns early; steps are timed.
        return DecodeResult.DONE

    def logits(self, sequence_id: int, index: int = 0) -> NDArray[np.float32]:
        """A view that lasts until the next decode."""
        row = api.llama_get_logits_ith(self._handle.pointer, self._logit_row(sequence_id, index))
        return np.ctypeslib.as_array(row, (self._model.vocabulary.size,))

    def new_sampler(self, sampling: Sampling, prompt: Prompt) -> Sampler:
        return Sampler(self._model, sampling, prompt)

    def sample(self, sampler: Sampler, sequence_id: int, index: int = 0) -> int:
        return sampler.sample(self.logits(sequence_id, index))

    def odds(self, sequence_id: int, index: int, token: int, alternatives: int) -> TokenOdds:
        """The model's own probabilities, before any sampling setting."""
        logits = self.logits(sequence_id, index).astype(np.float64)
        logits -= logits.max()
        logits -= np.log(np.exp(logits).sum())
        best = np.argpartition(-logits, alternatives)[:alternatives].tolist()
        ranked = sorted(best, key=lambda other: -logits[other])
        top = tuple((self.piece(other), float(logits[other])) for other in ranked)
        return TokenOdds(self.piece(token), float(logits[token]), top)

    def remove(self, sequence_id: int, start: int = 0, end: int | None = None) -> bool:
        """False if this memory cannot. A sliding window says True even when it should not."""
        stop = -1 if end is None else end
        return bool(api.llama_memory_seq_rm(self._memory, self._checked(sequence_id), start, stop))

    def share(self, source_id: int, target_id: int, length: int) -> None:
        """Recurrent state ignores `length`: the target gets the source's latest."""
        ids = self._checked(source_id), self._checked(target_id)
        api.llama_memory_seq_cp(self._memory, *ids, 0, length)

    def oldest_position(self, sequence_id: int) -> int:
        return int(api.llama_memory_seq_pos_min(self._memory, self._checked(sequence_id)))

    def used_window_bytes(self) -> int:
        """No call counts a window cache's cells, but one sizes the state of all sequences."""
        each = self.sizes.bytes_per_window_cell
        size = api.llama_state_seq_get_size_ext(self._handle.pointer, -1, _state_flags(True))
        return int(size) // (each + _CELL_RECORD_BYTES) * each

    def save(self, sequence_id: int, *, partial: bool) -> memoryview | None:
        """`partial` takes only what cannot be rewound: the window and the recurrent state."""
        which = self._checked(sequence_id), _state_flags(partial)
        state = blank_buffer(api.llama_state_seq_get_size_ext(self._handle.pointer, *which))
        written = api.llama_state_seq_get_data_ext(
            self._handle.pointer, _as_array(state), len(state), *which
        )
        return state if written else None

    def restore(self, sequence_id: int, state: memoryview, *, partial: bool) -> bool:
        """llama.cpp trusts `state`, so it must be exactly what `save` gave."""
        which = self._checked(sequence_id), _state_flags(partial)
        return bool(
            api.llama_state_seq_set_data_ext(
                self._handle.pointer, _as_array(state), len(state), *which
            )
        )

    @property
    def _memory(self) -> Any:
        return api.llama_get_memory(self._handle.pointer)

    def _checked(self, sequence_id: int) -> int:
        if sequence_id not in range(self._sequences):
            raise ValueError(f"sequence ID {sequence_id} is out of range")
        return sequence_id

    def _logit_row(self, sequence_id: int, index: int) -> int:
        if index >= len(self._logit_rows.get(sequence_id, ())):
            raise ValueError(f"the last decode gave sequence {sequence_id} no logits")
        return self._logit_rows[sequence_id][index]

    def _fill_batch(self, runs: Sequence[Run]) -> dict[int, range]:
        batch, row, logit_rows = self._batch.pointer, 0, {}
        # Recurrent models put only rising, consecutive IDs in one pass.
        for run in sorted(runs, key=lambda run: run.sequence_id):
            end = row + len(run.tokens)
            tokens = [*run.tokens, *[0] * run.filler_rows]
            for position, token in enumerate(tokens, run.position):
                batch.token[row] = token
                batch.pos[row] = position
                batch.n_seq_id[row] = 1
                batch.seq_id[row][0] = run.sequence_id
                batch.logits[row] = False
                row += 1
            logit_rows[run.sequence_id] = range(end - min(run.logit_rows, len(run.tokens)), end)
            for wanted in logit_rows[run.sequence_id]:
                batch.logits[wanted] = True
        batch.n_tokens = row
        return logit_rows

    def _probe_family(self) -> MemoryFamily:
        """Some caches cannot rewind, whatever the model calls itself. This also warms it up."""
        if self.decode([Run(0, 0, [0, 0], logit_rows=1)]) is not DecodeResult.DONE:
            raise AntiphonError(
                "{name} loads, but cannot compute a token.",
                "Choose a smaller pool, or fewer GPU layers.",
                Fix.LOAD_OPTIONS,
                name=self._model.path.name,
            )
        rewinds = self.remove(0, 1)
        self.remove(0)
        if self._model.is_recurrent:
            return MemoryFamily.RECURRENT
        # A window cache whose width the model does not tell can only go back by checkpoint.
        hidden_window = self.sizes.window_cells and not self._model.window
        if self._model.is_hybrid or hidden_window or not rewinds:
            return MemoryFamily.HYBRID
        return MemoryFamily.SLIDING_WINDOW if self._model.window else MemoryFamily.PLAIN


def _state_flags(partial: bool) -> int:
    return int(api.LLAMA_STATE_SEQ_FLAGS_PARTIAL_ONLY if partial else 0)


def _as_array(state: memoryview) -> Any:
    return (ctypes.c_uint8 * len(state)).from_buffer(state)
