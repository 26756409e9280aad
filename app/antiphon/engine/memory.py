"""Rewinding, forking, saving and restoring sequences, the same way for every memory family."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import islice

from antiphon.core.chat import ReplyStats
from antiphon.core.model import MemoryFamily
from antiphon.core.request import Priority
from antiphon.core.tiles import UNPLACED, tile_start
from antiphon.engine.backend import Backend
from antiphon.engine.cache_file import SavedSequence
from antiphon.engine.checkpoints import Checkpoints
from antiphon.engine.ledger import Ledger
from antiphon.engine.tokens import common_length

# Enough to regenerate the last reply and to edit the last message.
_CHECKPOINTS_ON_DISK = 2


@dataclass(eq=False, slots=True)
class Slot:
    """A sequence ID on lease, and the tokens whose KV it holds."""

    id: int
    owner: str
    last_used_at: float
    tokens: list[int] = field(default_factory=list)
    # Sent text that the disk cache lacks. Never true while the tokens include a draft.
    unsaved: bool = False
    # Of the owner's latest request.
    priority: Priority = Priority.TAB
    stats: ReplyStats = field(default_factory=ReplyStats)
    # How many of the tokens are cells of a picture that take no position.
    unplaced: int = 0

    def position(self, index: int) -> int:
        """The context goes by positions, and all else by indexes into the tokens."""
        if not self.unplaced:
            return index
        return index - self.unplaced + self.tokens[index:].count(UNPLACED)


class Memory:
    """Keeps the context, the ledger and the slots' token lists in step."""

    def __init__(self, backend: Backend, checkpoint_bytes: int) -> None:
        self._backend = backend
        self.shape = shape = backend.shape
        self.rewinds_freely = shape.family is MemoryFamily.PLAIN
        # A window still holds all that a step's own tokens need; recurrent state has moved on.
        self.undoes_drafts = self.rewinds_freely or shape.family is MemoryFamily.SLIDING_WINDOW
        self.has_cells = shape.family is not MemoryFamily.RECURRENT
        # Shared window cells are never reclaimed, so forks would fill a small window pool.
        self.copies_windows = 0 < shape.window_cells < shape.cells
        self.ledger = Ledger(shape.cells if self.has_cells else shape.cells * shape.sequences)
        self._checkpoints = Checkpoints(checkpoint_bytes)

    def used_window_bytes(self) -> int | None:
        is_windowed = self.shape.family is MemoryFamily.SLIDING_WINDOW
        return self._backend.used_window_bytes() if is_windowed else None

    def record(self, slot: Slot, decoded: Sequence[int]) -> None:
        self.ledger.grow(slot.id, len(decoded))
        slot.tokens += decoded
        slot.unplaced += decoded.count(UNPLACED)

    def clear(self, slot: Slot) -> None:
        self._backend.remove(slot.id)
        self.ledger.truncate(slot.id, 0)
        slot.tokens, slot.unplaced, slot.unsaved = [], 0, False

    def undo_draft(self, slot: Slot) -> None:
        """Drops from the context what was decoded but never recorded."""
        self._backend.remove(slot.id, slot.position(len(slot.tokens)))

    def checkpoint(self, slot: Slot) -> None:
        if self._checkpoints.get(slot.tokens) is None and (
            state := self._backend.save(slot.id, partial=True)
        ):
            self._checkpoints.put(slot.tokens, state)

    def catch_up(self, slot: Slot, tokens: list[int], limit: int, others: Iterable[Slot]) -> Slot:
        """Leaves in `slot` the longest prefix of `tokens`, up to `limit`, that needs no decode.

        Returns the slot that it came from.
        """
        source, best = slot, self._reusable(slot, tokens, 0, limit)
        for other in others:
            if position := self._reusable(other, tokens, best, limit):
                source, best = other, position
        is_there = source is slot and best == len(slot.tokens)
        if is_there or (best and self._continue_from(source, best, slot)):
            return source
        self.clear(slot)
        return slot

    def save(self, slot: Slot) -> SavedSequence | None:
        state = self._backend.save(slot.id, partial=False)
        along = self._checkpoints.along(slot.tokens, 0, len(slot.tokens) - 1)
        checkpoints = dict(islice(along, _CHECKPOINTS_ON_DISK))
        return SavedSequence(list(slot.tokens), state, checkpoints) if state else None

    def restore(self, slot: Slot, saved: SavedSequence, others: Iterable[Slot]) -> None:
        """The saved tokens must fit in the free cells, since they arrive as private copies."""
        self.clear(slot)
        if not self._backend.restore(slot.id, saved.state, partial=False):
            self.clear(slot)
            return
        self.record(slot, saved.tokens)
        for position, state in saved.checkpoints.items():
            self._checkpoints.put(saved.tokens[:position], state)
        lengths = {other: _whole_tiles_in_common(other, slot) for other in others}
        if self.has_cells and any(lengths.values()):
            source = max(lengths, key=lengths.__getitem__)
            if not self._share_again(source, lengths[source], slot):
                self.clear(slot)

    def _reusable(self, source: Slot, tokens: list[int], beyond: int, limit: int) -> int:
        """The furthest position past `beyond` at which `tokens` can go on from `source`, or 0."""
        if min(len(source.tokens), limit) <= beyond or source.tokens[beyond] != tokens[beyond]:
            return 0
        common = min(common_length(source.tokens, tokens), limit)
        if common <= beyond:
            return 0
        if self._is_live(source, common):
            return common
        return next((at for at, _ in self._checkpoints.along(tokens, beyond, common)), 0)

    def _is_live(self, slot: Slot, position: int) -> bool:
        """Whether the context still holds all that is needed to continue at `position`."""
        if self.rewinds_freely or position == len(slot.tokens):
            return True
        if self.shape.family is MemoryFamily.SLIDING_WINDOW:
            oldest = self._backend.oldest_position(slot.id)
            return 0 <= oldest <= max(0, slot.position(position) - self.shape.window + 1)
        return False

    def _continue_from(self, source: Slot, position: int, target: Slot) -> bool:
        prefix, in_context = source.tokens[:position], source.position(position)
        state = None if self._is_live(source, position) else self._checkpoints.get(prefix)
        if source is not target:
            self.clear(target)
            self._backend.share(source.id, target.id, in_context)
            self.ledger.share(source.id, target.id, position)
            if state is None and self.copies_windows:
                state = self._backend.save(target.id, partial=True)
        if state and not self._backend.restore(target.id, state, partial=True):
            self._checkpoints.discard(prefix)  # Or every step would try it again.
            return False
        target.tokens, target.unplaced = prefix, position - in_context
        self.ledger.truncate(target.id, position)
        return self._backend.remove(target.id, in_context)

    def _share_again(self, source: Slot, length: int, target: Slot) -> bool:
        """Swaps the target's private copy of a prefix for the source's cells."""
        state = None if self.rewinds_freely else self._backend.save(target.id, partial=True)
        end = target.position(length)
        if not (self.rewinds_freely or state) or not self._backend.remove(target.id, 0, end):
            return False
        self._backend.share(source.id, target.id, end)
        self.ledger.share(source.id, target.id, length)
        return state is None or self._backend.restore(target.id, state, partial=True)


def _whole_tiles_in_common(first: Slot, second: Slot) -> int:
    """One of them may have stopped within a tile, where no position tells the cells apart."""
    common = common_length(first.tokens, second.tokens)
    return min(tile_start(first.tokens, common), tile_start(second.tokens, common))
