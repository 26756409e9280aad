"""Counts the pool's cells, shared ones once, because llama.cpp has no call for it."""

from collections import Counter
from collections.abc import Set
from dataclasses import dataclass


@dataclass(eq=False, slots=True)
class _Span:
    """Cells at consecutive positions, which are free once they have no holder."""

    cells: int
    holders: set[int]


class Ledger:
    """Only prefixes are shared, so a span has the same index in each of its holders' lists."""

    def __init__(self, capacity: int) -> None:
        self.capacity = capacity
        self.used = 0
        self._spans: dict[int, list[_Span]] = {}

    @property
    def free(self) -> int:
        return self.capacity - self.used

    def length(self, sequence_id: int) -> int:
        return sum(span.cells for span in self._spans.get(sequence_id, ()))

    def own_cells(self, sequence_id: int) -> int:
        return self.cells_outside(sequence_id, self._spans.keys() - {sequence_id})

    def cells_outside(self, sequence_id: int, others: Set[int]) -> int:
        """The sequence's cells that none of `others` holds."""
        spans = self._spans.get(sequence_id, ())
        return sum(span.cells for span in spans if span.holders.isdisjoint(others))

    def cells_held_by(self, sequence_ids: Set[int]) -> int:
        spans = {span for holder in sequence_ids for span in self._spans.get(holder, ())}
        return sum(span.cells for span in spans)

    def groups(self) -> Counter[frozenset[int]]:
        groups: Counter[frozenset[int]] = Counter()
        for span in self._all_spans():
            groups[frozenset(span.holders)] += span.cells
        return groups

    def grow(self, sequence_id: int, cells: int) -> None:
        if cells > self.free:
            raise ValueError(f"{cells} cells were taken with {self.free} free")
        self.used += cells
        spans = self._spans.setdefault(sequence_id, [])
        if spans and len(spans[-1].holders) == 1:
            spans[-1].cells += cells
        else:
            spans.append(_Span(cells, {sequence_id}))

    def truncate(self, sequence_id: int, length: int) -> None:
        kept = self._split(sequence_id, length)
        spans = self._spans[sequence_id]
        self._release(sequence_id, spans[kept:])
        del spans[kept:]
        self._join_spans()

    def share(self, source_id: int, target_id: int, length: int) -> None:
        """The target's first `length` cells become the source's. Any beyond must be its own."""
        tail = max(0, self.length(target_id) - length)
        self.truncate(target_id, 0)
        count = self._split(source_id, length)
        self._spans[target_id] = self._spans[source_id][:count]
        for span in self._spans[target_id]:
            span.holders.add(target_id)
        if tail:
            self.grow(target_id, tail)

    def audit(self) -> None:
        """Raises unless the counts and the references agree."""
        spans = self._all_spans()
        if not sum(span.cells for span in spans) == self.used <= self.capacity:
            raise AssertionError(f"{self.used} cells are counted, but not that many are held")
        for span in spans:
            places = {
                holder: held.index(span) for holder, held in self._spans.items() if span in held
            }
            if span.cells <= 0 or places.keys() != span.holders or len(set(places.values())) > 1:
                raise AssertionError(f"{span} is referred to at {places}")

    def _all_spans(self) -> list[_Span]:
        return list(dict.fromkeys(span for spans in self._spans.values() for span in spans))

    def _release(self, sequence_id: int, spans: list[_Span]) -> None:
        for span in spans:
            span.holders.remove(sequence_id)
            if not span.holders:
                self.used -= span.cells

    def _split(self, sequence_id: int, position: int) -> int:
        """Makes a span start at `position`, and tells how many lie before it."""
        spans = self._spans.setdefault(sequence_id, [])
        for index, span in enumerate(spans):
            if position == 0:
                return index
            if position < span.cells:
                rest = _Span(span.cells - position, set(span.holders))
                span.cells = position
                for holder in span.holders:
                    self._spans[holder].insert(index + 1, rest)
                return index + 1
            position -= span.cells
        return len(spans)

    def _join_spans(self) -> None:
        """Keeps the lists as short as the tree of prefixes is deep."""
        for spans in self._spans.values():
            for index in range(len(spans) - 1, 0, -1):
                before, span = spans[index - 1], spans[index]
                if before.holders == span.holders:
                    before.cells += span.cells
                    for holder in span.holders:
                        del self._spans[holder][index]
