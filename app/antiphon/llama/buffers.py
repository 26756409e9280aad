"""The buffers that llama.cpp allocated, or would in a dry run. Only its log tells them."""

import re
from collections import Counter
from collections.abc import Iterable

from antiphon.core.memory import Allocation, Footprint
from antiphon.llama.cache_sizes import caches_in

_BUFFER = re.compile(r": +(\S+) +(model|LoRA|compute|output) buffer size = +([\d.]+) MiB")
_ASSIGNED = re.compile(r"layer +(\d+) assigned to device ([^,\s]+)")


def allocation_in(lines: Iterable[str], ram_weights: int = 0, vram_weights: int = 0) -> Allocation:
    """A dry run logs no weights, so they are given."""
    lines = list(lines)
    ram, vram = Counter(weights=ram_weights), Counter(weights=vram_weights)
    mapped = 0
    # A graph that is reserved again is logged again.
    latest: dict[tuple[str, str], int] = {}
    for found in filter(None, map(_BUFFER.search, lines)):
        buffer, purpose, size = found[1], found[2], round(float(found[3]) * 2**20)
        if purpose in ("model", "LoRA"):
            (ram if _is_ram(buffer) else vram)["weights"] += size
            mapped += size if buffer == "CPU_Mapped" else 0
        else:
            latest[buffer, purpose] = size
    for (buffer, purpose), size in latest.items():
        (ram if _is_ram(buffer) else vram)[purpose] += size
    for cache in caches_in(lines):
        for place, size in cache.bytes_by_place.items():
            (ram if _is_ram(place) else vram)[cache.purpose] += size
    return Allocation(Footprint(**ram), Footprint(**vram), mapped)


def layers_on_gpu(lines: Iterable[str]) -> dict[int, bool]:
    """By the number of the layer. The last is the output."""
    assigned = filter(None, map(_ASSIGNED.search, lines))
    return {int(found[1]): not _is_ram(found[2]) for found in assigned}


def _is_ram(buffer_or_device: str) -> bool:
    return buffer_or_device.startswith(("CPU", "AMX", "BLAS")) or buffer_or_device.endswith("_Host")
