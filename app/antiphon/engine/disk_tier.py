"""Moves one pool's sequences to the disk cache and back."""

from collections.abc import Set
from contextlib import suppress

from antiphon.core.report import EventKind, disk_key
from antiphon.engine.cache_file import Outline
from antiphon.engine.disk_cache import DiskCache
from antiphon.engine.journal import Journal
from antiphon.engine.memory import Memory, Slot
from antiphon.engine.slots import Slots
from antiphon.engine.tokens import common_length
from antiphon.engine.work import Work

# A file is read whole, so it must save at least this many tokens, and this part of its own.
_LEAST_GAIN = 8
_LEAST_GAIN_PART = 1 / 16
# Of the cache, for chats that differ by less than that part: many questions of one document.
_COPIES_PART = 1 / 8


class DiskTier:
    def __init__(
        self, cache: DiskCache, fingerprint: str, memory: Memory, journal: Journal
    ) -> None:
        self._journal = journal
        self._cache = cache
        self._fingerprint = fingerprint
        self._memory = memory

    @property
    def size_bytes(self) -> int:
        return self._cache.size_bytes

    def keys(self) -> frozenset[str]:
        return frozenset(entry.key for entry in self._cache.entries(self._fingerprint))

    def spill(self, slot: Slot, *, wait_for_disk: bool = False) -> bool:
        """Whether the disk now has an entry for the owner.

        While tabs run, a disk that is far behind is skipped rather than waited for.
        """
        if slot.unsaved and self._has_enough_copies(slot):
            slot.unsaved = False
        if slot.unsaved and wait_for_disk and not self._cache.accepts_writes:
            self._cache.flush()
        with suppress(MemoryError):
            if slot.unsaved and self._cache.accepts_writes and (saved := self._memory.save(slot)):
                self._cache.write(self._fingerprint, slot.owner, saved)
        slot.unsaved = False
        return disk_key(slot.owner) in self.keys()

    def start_restore(self, work: Work, slots: Slots, protected: Set[str]) -> None:
        """Any chat's entry serves, so a fork of a closed chat starts warm too."""
        entries = self._cache.entries(self._fingerprint)
        reach = {
            entry: self._reach(entry.outline, work.tokens, work.reuse_limit) for entry in entries
        }
        for entry in sorted(entries, key=lambda e: (-reach[e], len(e.outline.tokens))):
            if self._is_worthwhile(entry.outline, reach[entry], work, slots, protected):
                work.restore = self._cache.read(entry)
                return

    def finish_restore(self, work: Work, slots: Slots, protected: Set[str]) -> None:
        """Does nothing until the read is done. The slot may then run past what `work` shares."""
        if not (work.slot and work.restore and work.restore.done()):
            return
        saved, work.restore = work.restore.result(), None
        if saved is None:
            return
        reach = self._reach(saved.outline, work.tokens, work.reuse_limit)
        if self._is_worthwhile(saved.outline, reach, work, slots, protected):
            gain = reach - work.computed
            self._memory.clear(work.slot)
            while self._memory.ledger.free < len(saved.tokens):
                slots.evict_one(protected | {work.owner}, work.owner, even_if_all_shared=True)
            self._memory.restore(work.slot, saved, slots.others(work.slot))
            if work.computed:
                work.restored_tokens += gain
                self._journal.restored_tokens += gain
                self._journal.note(EventKind.RESTORED, work.owner, reach)

    def _has_enough_copies(self, slot: Slot) -> bool:
        """Each file holds the whole document, and hundreds would push out every other chat."""
        cells = len(slot.tokens)
        copies = sum(
            self._reach(entry.outline, slot.tokens, cells) >= cells * (1 - _LEAST_GAIN_PART)
            for entry in self._cache.entries(self._fingerprint)
        )
        copies_bytes = copies * cells * self._memory.shape.bytes_per_cell
        is_full = copies_bytes > self._cache.cap_bytes * _COPIES_PART
        return is_full and disk_key(slot.owner) not in self.keys()

    def _reach(self, outline: Outline, tokens: list[int], limit: int) -> int:
        common = min(common_length(outline.tokens, tokens), limit)
        if self._memory.rewinds_freely:
            return common
        usable = (len(outline.tokens), *outline.checkpoint_positions)
        return max((position for position in usable if position <= common), default=0)

    def _is_worthwhile(
        self, outline: Outline, reach: int, work: Work, slots: Slots, protected: Set[str]
    ) -> bool:
        cells, gain = len(outline.tokens), reach - work.computed
        if gain < max(_LEAST_GAIN, cells * _LEAST_GAIN_PART) or cells > self._memory.shape.cells:
            return False
        # It arrives as a private copy. If most of it is resident, no tab is evicted for that.
        staying = protected if gain > work.computed else {slot.owner for slot in slots}
        ledger = self._memory.ledger
        return cells <= ledger.capacity - ledger.cells_held_by(slots.ids(staying - {work.owner}))
