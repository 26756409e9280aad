"""The window of a branch's messages that is in the document, and where everything in it is."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate
from time import perf_counter
from typing import NamedTuple

from PySide6.QtGui import QTextCursor, QTextDocument

from antiphon.core.chat import Attachment
from antiphon.ui.transcript.entry import BranchEntry
from antiphon.ui.transcript.rows import Frame, Row
from antiphon.ui.transcript.section import Section
from antiphon.ui.transcript.typesetter import Typesetter

# The document begins and ends with an empty block of no row's. Qt gives a first block no margin.
_START = 1


class Place(NamedTuple):
    """A position that stays meaningful while rows are rewritten and messages paged."""

    message: int
    passage: int = 0
    row: int = 0
    offset: int = 0


class Placed(NamedTuple):
    place: Place
    section: Section
    row: Row
    start: int
    end: int


class Page:
    def __init__(self, document: QTextDocument, typesetter: Typesetter) -> None:
        self.document = document
        self._typesetter = typesetter
        self._unfolded: set[str] = set()
        self.entries: list[BranchEntry] = []
        self.unseen = 0
        # By index in `entries`, with no gaps.
        self.sections: dict[int, Section] = {}
        QTextCursor(document).insertBlock()

    @property
    def window(self) -> range:
        return range(min(self.sections), max(self.sections) + 1) if self.sections else range(0)

    @property
    def reaches_end(self) -> bool:
        return self.window.stop == len(self.entries)

    def set_entries(self, entries: Sequence[BranchEntry]) -> None:
        self.entries = list(entries)
        differs = False
        for index in self.window:
            section = self.sections[index]
            differs |= (
                index >= len(entries) or entries[index].message.id != section.entry.message.id
            )
            if differs:
                self.page_out(index)
            else:
                section.entry = entries[index]

    def set_last(self, entry: BranchEntry) -> None:
        self.entries[-1] = entry
        if self.reaches_end:
            self.sections[len(self.entries) - 1].entry = entry

    def page_in(self, index: int) -> None:
        """Starts a new window, unless the message is in or next to this one."""
        if index in self.sections:
            return
        if index - 1 not in self.sections and index + 1 not in self.sections:
            for other in reversed(self.window):
                self.page_out(other)
        entry = self.entries[index]
        self.sections[index] = Section(entry, self.document, self._typesetter, self._unfolded)

    def page_out(self, index: int) -> None:
        self.sections[index].erase(self.start_of(index))
        del self.sections[index]

    def draw(self, frame: Frame, deadline: float) -> bool:
        """The last message first, since it may be streaming. Answers whether all is complete."""
        for index in reversed(self.window):
            section = self.sections[index]
            unseen = self.unseen if index + 1 == self.unseen else 0
            if section.plan(frame._replace(quiet=index < self.unseen), unseen):
                section.draw(self.start_of(index), deadline)
                if perf_counter() > deadline and index != self.window.start:
                    return False
        return all(section.is_complete for section in self.sections.values())

    def start_of(self, index: int) -> int:
        return _START + sum(each.length for i, each in self.sections.items() if i < index)

    def position_of(self, place: Place) -> int | None:
        section = self.sections.get(place.message)
        if section is None:
            return None
        lengths = section.passages[place.passage].lengths
        before = sum(passage.length for passage in section.passages[: place.passage])
        offset = min(place.offset, lengths[place.row] - 1) if place.row < len(lengths) else 0
        return self.start_of(place.message) + before + sum(lengths[: place.row]) + offset

    def place_of(self, position: int) -> Place | None:
        position = max(_START, min(position, self.document.characterCount() - 2))
        placed = next(self.rows_between(position, position), None)
        return placed and placed.place._replace(offset=position - placed.start)

    def attachment_at(self, place: Place) -> Attachment | None:
        """A message's attachments are its first rows. From any other row, this is the first."""
        attachments = self.entries[place.message].message.attachments
        return next(iter(attachments[place.row :] or attachments), None)

    def rows_between(self, first: int, last: int) -> Iterator[Placed]:
        start = _START
        for index in self.window:
            section = self.sections[index]
            for part, passage in enumerate(section.passages):
                if start > last:
                    return
                if start + passage.length > first:
                    edges = list(accumulate(passage.lengths, initial=start))
                    end = min(bisect_right(edges, last), len(passage.rows))
                    for row in range(max(0, bisect_right(edges, first) - 1), end):
                        place = Place(index, part, row)
                        yield Placed(place, section, passage.rows[row], edges[row], edges[row + 1])
                start += passage.length
