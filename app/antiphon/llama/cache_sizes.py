"""Cache sizes, read from the log: no call tells them, and the textbook formula is often off."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

_CACHE = re.compile(r"(\w+): size = +([\d.]+) MiB \( *(\d+) cells")
_WINDOW_CACHE_FOLLOWS = re.compile(r"creating +SWA KV cache")


@dataclass(frozen=True, slots=True)
class CacheSizes:
    bytes_per_cell: int
    window_cells: int
    bytes_per_window_cell: int
    recurrent_bytes_per_sequence: int

    @classmethod
    def from_log(cls, lines: Iterable[str]) -> Self:
        cell = window_cells = window_cell = recurrent = 0
        is_window = False
        for line in lines:
            if _WINDOW_CACHE_FOLLOWS.search(line):
                is_window = True
            elif found := _CACHE.match(line):
                cells = int(found[3])
                each = round(float(found[2]) * 2**20 / max(cells, 1))
                if "recurrent" in found[1]:
                    recurrent += each
                elif is_window:
                    window_cells, window_cell = cells, window_cell + each
                else:
                    cell += each
                is_window = False
        return cls(cell, window_cells, window_cell, recurrent)

    def bytes_per_sequence(self, window: int) -> int:
        return self.recurrent_bytes_per_sequence + window * self.bytes_per_window_cell

    def total_bytes(self, cells: int, sequences: int, window: int) -> int:
        return (
            cells * self.bytes_per_cell
            + min(cells, window * sequences) * self.bytes_per_window_cell
            + sequences * self.recurrent_bytes_per_sequence
        )
