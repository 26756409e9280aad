"""How many of a model's layers go to the GPU."""

from bisect import bisect_right
from collections.abc import Callable, Sequence
from pathlib import Path

from antiphon.core.memory import Device
from antiphon.core.model import LoadOptions
from antiphon.llama.context_setup import SMALLEST_POOL, USUAL_OPTIONS
from antiphon.llama.devices import usable_gpus
from antiphon.llama.dry_run import DryModel

# For the driver, the desktop and scratch memory that llama.cpp does not report.
_MARGIN_BYTES = 768 << 20


def room_on(gpus: Sequence[Device]) -> int:
    """llama.cpp shares layers out by free memory, so several GPUs count as one."""
    return sum(max(0, (gpu.free_bytes or 0) - _MARGIN_BYTES) for gpu in gpus)


def most_layers(layers: int, vram_for: Callable[[int], int], room_bytes: int) -> int:
    if vram_for(layers) <= room_bytes:
        return layers
    return bisect_right(range(1, layers), room_bytes, key=vram_for)


def layers_that_fit(
    path: Path, layers: int, cells: int, sequences: int, options: LoadOptions, room_bytes: int
) -> int:
    def vram_for(gpu_layers: int) -> int:
        with DryModel(path, gpu_layers, options.adapters) as model:
            return model.allocation(cells, sequences, options).vram.total

    return most_layers(layers, vram_for, room_bytes) if room_bytes > 0 else 0


def layers_for_trial(path: Path, wanted: int | None) -> int:
    """Makes a dry run either way, so that a file that cannot bear one is found out."""
    with DryModel(path, 0) as model:
        model.allocation(SMALLEST_POOL, 1, USUAL_OPTIONS)
    if wanted is not None:
        return wanted
    room = room_on(usable_gpus())
    return layers_that_fit(path, model.layers, SMALLEST_POOL, 1, USUAL_OPTIONS, room)
