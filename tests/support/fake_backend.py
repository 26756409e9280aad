"""A context without a model, which keeps llama.cpp's rules on cells, positions and rewinding."""

import pickle
from contextlib import contextmanager
from dataclasses import dataclass

from antiphon.core.batch import DecodeResult
from antiphon.core.model import MemoryFamily, PoolShape

END = 0
VOCABULARY = 50


def next_token(history, drawn):
    """Depends on every token seen and on the sampler's state, so losing either shows."""
    return 1 + hash((tuple(history), drawn)) % (VOCABULARY - 1)


def expected_reply(prompt, length):
    tokens = list(prompt)
    for drawn in range(length):
        tokens.append(next_token(tokens, drawn))
    return tokens[len(prompt) :]


@dataclass(eq=False)
class Cell:
    token: int


@dataclass(eq=False)
class FakeSampler:
    drawn: int = 0
    closed: int = 0

    def close(self):
        self.closed += 1


class FakeBackend:
    end_tokens = frozenset({END})
    can_be_stopped = False
    has_fast_kernel = False
    stop_flag = b"\0"

    def __init__(self, cells=256, sequences=4, family=MemoryFamily.PLAIN, batch_tokens=64):
        self.shape = PoolShape(family, cells, sequences, batch_tokens, cells, bytes_per_cell=10)
        self.cells = [{} for _ in range(sequences)]
        self.states = [() for _ in range(sequences)]
        self.samplers = []
        self.batches = []
        self.next_results = []
        self.on_decode = lambda runs: None
        self.closed = 0

    @property
    def used_cells(self):
        return len({cell for held in self.cells for cell in held.values()})

    @property
    def decoded_tokens(self):
        return sum(len(run.tokens) for batch in self.batches for run in batch)

    def held_tokens(self, sequence_id):
        held = self.cells[sequence_id]
        tokens = [held[position].token for position in range(len(held))]
        if self.shape.family is MemoryFamily.HYBRID:
            assert list(self.states[sequence_id]) == tokens
        return tokens

    def piece(self, token):
        return f"{token} ".encode()

    def knows(self, tokens):
        return bool(tokens) and all(token in range(VOCABULARY) for token in tokens)

    def decode(self, runs):
        self.on_decode(runs)
        rows = sum(run.rows for run in runs)
        assert 0 < rows <= self.shape.batch_tokens
        assert self.used_cells + rows <= self.shape.cells, "the ledger let too much through"
        if self.stop_flag[0]:
            return DecodeResult.INTERRUPTED
        if self.next_results:
            return self.next_results.pop(0)
        for run in runs:
            held = self.cells[run.sequence_id]
            assert run.position == len(self.held_tokens(run.sequence_id))
            held.update({at: Cell(token) for at, token in enumerate(run.tokens, run.position)})
            self.states[run.sequence_id] += tuple(run.tokens)
        self.batches.append(runs)
        return DecodeResult.DONE

    @contextmanager
    def stopped_by(self, flag):
        self.stop_flag = flag
        yield
        del self.stop_flag

    def new_sampler(self, sampling, prompt):
        self.samplers.append(FakeSampler())
        return self.samplers[-1]

    def sample(self, sampler, sequence_id, index=0):
        (run,) = (run for run in self.batches[-1] if run.sequence_id == sequence_id)
        assert index < run.logit_rows
        seen = run.position + len(run.tokens) - run.logit_rows + index + 1
        assert not sampler.closed
        sampler.drawn += 1
        return next_token(self.held_tokens(sequence_id)[:seen], sampler.drawn - 1)

    def remove(self, sequence_id, start=0, end=None):
        state = self.states[sequence_id]
        if end is None or end >= len(state):
            if self.shape.family is MemoryFamily.HYBRID and 0 < start < len(state):
                return False
            self.states[sequence_id] = state[:start]
        held = self.cells[sequence_id]
        for position in [at for at in held if at >= start and (end is None or at < end)]:
            del held[position]
        return True

    def share(self, source_id, target_id, length):
        shared = {at: cell for at, cell in self.cells[source_id].items() if at < length}
        assert not shared.keys() & self.cells[target_id].keys()
        self.cells[target_id].update(shared)
        self.states[target_id] = self.states[source_id]

    def save(self, sequence_id, *, partial):
        state = self.states[sequence_id] if partial else self.held_tokens(sequence_id)
        return bytearray(pickle.dumps(tuple(state)))

    def restore(self, sequence_id, state, *, partial):
        self.states[sequence_id] = tokens = pickle.loads(state)
        if not partial:
            self.cells[sequence_id] = {at: Cell(token) for at, token in enumerate(tokens)}
            assert self.used_cells <= self.shape.cells, "a restore overfilled the pool"
        return True

    def close(self):
        self.closed += 1
