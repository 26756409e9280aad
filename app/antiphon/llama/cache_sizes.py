"""Cache sizes, read from the log: no call tells them, and the textbook formula is often off."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Self

_CACHE = re.compile(r"(\w+): size = +([\d.]+) MiB \( *(\d+) cells")
_WINDOW_CACHE_FOLLOWS = re.compile(r"creating +SWA KV cache")
_LAYER = re.compile(r"layer +\d+: dev = (\S+)")
_BUFFER = re.compile(r": +(\S+) (?:KV|RS) buffer size = +([\d.]+) MiB")


@dataclass(frozen=True, slots=True)
class Cache:
    # A field of Footprint.
    purpose: str
    cells: int
    size_bytes: int
    # By the name of a buffer or a device.
    bytes_by_place: Mapping[str, int]


@dataclass(frozen=True, slots=True)
class CacheSizes:
    bytes_per_cell: int
    window_cells: int
    bytes_per_window_cell: int
    recurrent_bytes_per_sequence: int

    @classmethod
    def from_log(cls, lines: Iterable[str]) -> Self:
        each: Counter[str] = Counter()
        window_cells = 0
        for cache in caches_in(lines):
            each[cache.purpose] += round(cache.size_bytes / max(cache.cells, 1))
            window_cells = cache.cells if cache.purpose == "window_kv" else window_cells
        return cls(each["kv"], window_cells, each["window_kv"], each["recurrent"])

    def bytes_per_sequence(self, window: int) -> int:
        return self.recurrent_bytes_per_sequence + window * self.bytes_per_window_cell


def caches_in(lines: Iterable[str]) -> Iterator[Cache]:
    purpose = "kv"
    layers: Counter[str] = Counter()
    buffers: Counter[str] = Counter()
    for line in lines:
        if _WINDOW_CACHE_FOLLOWS.search(line):
            purpose = "window_kv"
        elif found := _LAYER.search(line):
            layers[found[1]] += 1
        elif found := _BUFFER.search(line):
            buffers[found[1]] += _bytes(found[2])
        elif found := _CACHE.match(line):
            size = _bytes(found[2])
            # A dry run's buffers are empty, so its layers are taken to be alike.
            places = +buffers or {name: size * n // layers.total() for name, n in layers.items()}
            purpose = "recurrent" if "recurrent" in found[1] else purpose
            yield Cache(purpose, int(found[3]), size, places or {"CPU": size})
            purpose, layers, buffers = "kv", Counter(), Counter()


def _bytes(mebibytes: str) -> int:
    return round(float(mebibytes) * 2**20)
