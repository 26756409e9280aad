"""Pool size, sequence IDs and threads that suit a model on this machine."""

from dataclasses import dataclass

import psutil

from antiphon.core.errors import AntiphonError, Fix
from antiphon.core.model import LoadOptions
from antiphon.llama.cache_sizes import CacheSizes

_CELL_STEP = 256  # llama.cpp rounds up to this.
_DEFAULT_CELLS = (2_048, 32_768)
_DEFAULT_SEQUENCES = (4, 32)
_MOST_STATE_BYTES = 1 << 30


@dataclass(frozen=True, slots=True)
class Machine:
    total_bytes: int
    available_bytes: int
    swap_bytes: int

    @classmethod
    def now(cls) -> "Machine":
        memory = psutil.virtual_memory()
        return cls(memory.total, memory.available, psutil.swap_memory().free)

    @property
    def state_budget_bytes(self) -> int:
        """For all sequences' windows and recurrent states, and as much again for checkpoints."""
        return min(_MOST_STATE_BYTES, self.total_bytes // 16)


def choose_sequences(options: LoadOptions, sizes: CacheSizes, window: int, machine: Machine) -> int:
    if options.sequences is not None:
        return options.sequences
    affordable = machine.state_budget_bytes // max(1, sizes.bytes_per_sequence(window))
    return _clamp(affordable, *_DEFAULT_SEQUENCES)


def choose_cells(
    options: LoadOptions, sizes: CacheSizes, trained: int, weights_bytes: int, machine: Machine
) -> int:
    """KV is allocated up front, so the default leaves a quarter of RAM free."""
    if options.pool_cells is not None:
        return options.pool_cells
    quarter = machine.total_bytes // 4
    # Mapped weights count as available, though they are needed at every step.
    spare = machine.available_bytes - weights_bytes - quarter - machine.state_budget_bytes
    affordable = min(spare, quarter) // max(1, sizes.bytes_per_cell)
    cells = _clamp(min(affordable, 2 * trained or affordable), *_DEFAULT_CELLS)
    return cells - cells % _CELL_STEP


def check_it_fits(needed_bytes: int, cells: int, machine: Machine) -> None:
    """The system may grant more than it has, and then kill the app as the pool is zeroed."""
    if needed_bytes > machine.available_bytes + machine.swap_bytes:
        raise AntiphonError(
            "A pool of {cells:,} cells cannot be allocated: it needs {needed:.1f} GB of memory, "
            "and {available:.1f} GB are free.",
            "Choose a smaller pool, or close other programs.",
            Fix.LOAD_OPTIONS,
            cells=cells,
            needed=needed_bytes / 1e9,
            available=machine.available_bytes / 1e9,
        )


def choose_threads(options: LoadOptions) -> int:
    """One for each physical core that this process may use: a second on a core only spins."""
    process = psutil.Process()
    cores = psutil.cpu_count(logical=False) or 1
    allowed = len(process.cpu_affinity()) if hasattr(process, "cpu_affinity") else cores
    return options.threads or min(cores, allowed)


def _clamp(value: int, lowest: int, highest: int) -> int:
    return max(lowest, min(value, highest))
