"""Who holds which sequence ID, and who gives way when IDs or cells run short."""

from collections.abc import Callable, Iterator, Set

from antiphon.core.chat import ReplyStats
from antiphon.core.report import EventKind
from antiphon.core.request import Priority
from antiphon.engine.journal import Journal
from antiphon.engine.memory import Memory, Slot


class Slots:
    """The one map from owners to IDs. `spill` is called before a slot loses what it holds."""

    def __init__(
        self, memory: Memory, kept_warm: Set[str], spill: Callable[[Slot], bool], journal: Journal
    ) -> None:
        self._journal = journal
        self._memory = memory
        self._spill = spill
        self._by_owner: dict[str, Slot] = {}
        self.kept_warm = kept_warm
        self.count = memory.shape.sequences

    def __iter__(self) -> Iterator[Slot]:
        return iter(list(self._by_owner.values()))

    def get(self, owner: str) -> Slot | None:
        return self._by_owner.get(owner)

    def others(self, slot: Slot) -> list[Slot]:
        return [other for other in self if other is not slot]

    def idle(self, protected: Set[str]) -> list[Slot]:
        """Least recently used first."""
        unprotected = (slot for slot in self if slot.owner not in protected)
        return sorted(unprotected, key=lambda slot: slot.last_used_at)

    def ids(self, owners: Set[str]) -> set[int]:
        return {slot.id for slot in self if slot.owner in owners}

    def can_lease(self, owner: str, protected: Set[str]) -> bool:
        return (
            owner in self._by_owner
            or len(self._by_owner) < self.count
            or any(holder not in protected for holder in self._by_owner)
        )

    def lease(self, owner: str, priority: Priority, protected: Set[str], now: float) -> Slot:
        """An ID taken from an idle owner comes with its KV, which may begin with what is needed."""
        slot = self._by_owner.get(owner)
        if slot is None:
            if free := set(range(self.count)) - {held.id for held in self}:
                slot = Slot(min(free), owner, now)
            else:
                slot = min(self.idle(protected), key=self._claim)
                self._save(slot, EventKind.GAVE_UP_ID, owner)
                del self._by_owner[slot.owner]
                slot.owner, slot.stats = owner, ReplyStats()
            self._by_owner[owner] = slot
        slot.last_used_at, slot.priority = now, priority
        return slot

    def evict(self, slot: Slot, kind: EventKind, for_owner: str | None = None) -> None:
        self._save(slot, kind, for_owner)
        self.drop(slot)

    def drop(self, slot: Slot) -> None:
        self._memory.clear(slot)
        del self._by_owner[slot.owner]

    def evict_one(
        self, protected: Set[str], for_owner: str, *, even_if_all_shared: bool = False
    ) -> bool:
        """Passes over a slot whose every cell a protected one holds too: that frees nothing."""
        protected_ids = self.ids(protected)
        for slot in self.idle(protected):
            if even_if_all_shared or self._memory.ledger.cells_outside(slot.id, protected_ids):
                self.evict(slot, EventKind.EVICTED, for_owner)
                return True
        return False

    def _claim(self, slot: Slot) -> tuple[bool, bool]:
        """Each API request is a new owner, so theirs go first, or they would turn out every tab."""
        return slot.owner in self.kept_warm, slot.priority is Priority.TAB

    def _save(self, slot: Slot, kind: EventKind, for_owner: str | None) -> None:
        to_disk = self._spill(slot)
        self._journal.note(kind, slot.owner, len(slot.tokens), for_owner, to_disk)
