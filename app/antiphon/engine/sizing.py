"""Pool size and sequence IDs that suit a model on this machine, and whether it fits."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import psutil

from antiphon.core.errors import AntiphonError, Fix
from antiphon.core.memory import Allocation, Device, DeviceKind, Placement
from antiphon.core.model import LoadMode, LoadOptions
from antiphon.llama.cache_sizes import CacheSizes
from antiphon.llama.limits import ram_now

DEFAULT_CELLS = (2_048, 32_768)
_CELL_STEP = 256  # llama.cpp rounds up to this.
# Worth more than the few layers that it keeps off a full GPU.
_CELLS_BEFORE_LAYERS = 8_192
_DEFAULT_SEQUENCES = (4, 32)
_MOST_STATE_BYTES = 1 << 30


@dataclass(frozen=True, slots=True)
class Machine:
    total_bytes: int
    available_bytes: int
    swap_bytes: int
    gpus: tuple[Device, ...] = ()

    @classmethod
    def now(cls) -> "Machine":
        from antiphon.llama.devices import usable_gpus

        return cls(*ram_now(), psutil.swap_memory().free, usable_gpus())

    @property
    def state_budget_bytes(self) -> int:
        """For all sequences' windows and recurrent states, and as much again for checkpoints."""
        return min(_MOST_STATE_BYTES, self.total_bytes // 16)

    @property
    def free_vram_bytes(self) -> int:
        return sum(gpu.free_bytes or 0 for gpu in self.gpus)

    def ram_for(self, allocation: Allocation) -> int:
        is_shared = any(gpu.kind is DeviceKind.INTEGRATED for gpu in self.gpus)
        return allocation.ram.total + is_shared * allocation.vram.total

    def beside(self, loaded: Iterable[Allocation]) -> "Machine":
        """The system counts mapped weights as available, though each step needs them."""
        mapped = sum(allocation.mapped_bytes for allocation in loaded)
        return replace(self, available_bytes=max(0, self.available_bytes - mapped))

    def without(self, loaded: Allocation) -> "Machine":
        """As it will be once that model has gone."""
        share = loaded.vram.total // max(1, len(self.gpus))
        return replace(
            self,
            available_bytes=self.available_bytes + self.ram_for(loaded) - loaded.mapped_bytes,
            gpus=tuple(replace(gpu, free_bytes=(gpu.free_bytes or 0) + share) for gpu in self.gpus),
        )


@dataclass(frozen=True, slots=True)
class Estimate:
    """What a load would choose, and what it would take."""

    cells: int
    sequences: int
    threads: int
    placement: Placement
    allocation: Allocation
    machine: Machine

    @property
    def fits_ram(self) -> bool:
        return self.machine.ram_for(self.allocation) <= self.machine.available_bytes

    @property
    def leaves_a_quarter(self) -> bool:
        left = self.machine.available_bytes - self.machine.ram_for(self.allocation)
        return left >= self.machine.total_bytes // 4

    @property
    def fits_vram(self) -> bool:
        is_unknown = any(gpu.free_bytes is None for gpu in self.machine.gpus)
        return is_unknown or self.allocation.vram.total <= self.machine.free_vram_bytes


def choose_sequences(options: LoadOptions, sizes: CacheSizes, window: int, machine: Machine) -> int:
    if options.sequences is not None:
        return options.sequences
    affordable = machine.state_budget_bytes // max(1, sizes.bytes_per_sequence(window))
    return _clamp(affordable, *_DEFAULT_SEQUENCES)


def choose_cells(
    options: LoadOptions,
    sizes: CacheSizes,
    useful: int,
    other_bytes: int,
    machine: Machine,
    gpu_room_bytes: int = 0,
) -> int:
    """KV is allocated up front, so the default leaves a quarter of RAM free."""
    if options.pool_cells is not None:
        return options.pool_cells
    quarter, each = machine.total_bytes // 4, max(1, sizes.bytes_per_cell)
    spare = machine.available_bytes - other_bytes - quarter - machine.state_budget_bytes
    affordable = min(spare, quarter) // each
    if gpu_room_bytes:
        on_gpu = (gpu_room_bytes - other_bytes) // each
        if machine.gpus[0].kind is DeviceKind.INTEGRATED:
            on_gpu = min(on_gpu, affordable)
        affordable = max(on_gpu, min(affordable, _CELLS_BEFORE_LAYERS))
    cells = _clamp(min(affordable, useful or affordable), *DEFAULT_CELLS)
    return cells - cells % _CELL_STEP


def check_it_fits(estimate: Estimate, options: LoadOptions) -> None:
    """The system may grant more than it has, and then kill the app as the pool is zeroed.

    Mapped weights that do not fit are only slow.
    """
    machine, allocation = estimate.machine, estimate.allocation
    needed = machine.ram_for(allocation)
    is_mapped = options.load_mode in (LoadMode.AUTOMATIC, LoadMode.MAPPED)
    unpageable = needed - is_mapped * allocation.ram.weights
    if unpageable > machine.available_bytes + machine.swap_bytes and not options.load_anyway:
        raise AntiphonError(
            "With a pool of {cells:,} cells, the model needs {needed:.1f} GB of memory, "
            "and {available:.1f} GB are free.",
            "Choose a smaller pool, close other programs, or choose “Load anyway”.",
            Fix.LOAD_OPTIONS,
            cells=estimate.cells,
            needed=needed / 1e9,
            available=machine.available_bytes / 1e9,
        )


def _clamp(value: int, lowest: int, highest: int) -> int:
    return max(lowest, min(value, highest))
