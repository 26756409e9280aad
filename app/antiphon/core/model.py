"""A model as it is asked for, and as it is once loaded."""

from dataclasses import dataclass, field
from enum import StrEnum, auto
from pathlib import Path

from antiphon.core.errors import AntiphonError, Fix
from antiphon.core.memory import Allocation, Placement
from antiphon.core.sampling import Sampling

POOL_CELLS_RANGE = (256, 4_194_304)
SEQUENCES_RANGE = (1, 256)
THREADS_RANGE = (1, 512)
ADAPTER_SCALE_RANGE = (-4.0, 4.0)


class MemoryFamily(StrEnum):
    PLAIN = auto()
    SLIDING_WINDOW = auto()
    HYBRID = auto()
    RECURRENT = auto()


class KvType(StrEnum):
    F16 = auto()
    Q8_0 = auto()
    Q4_0 = auto()


class LoadMode(StrEnum):
    # Mapped, where the device allows it.
    AUTOMATIC = auto()
    MAPPED = auto()
    READ = auto()
    # Read, and kept from being swapped out.
    LOCKED = auto()


@dataclass(frozen=True, slots=True)
class Adapter:
    """A LoRA adapter."""

    path: Path
    scale: float = 1.0


@dataclass(frozen=True, slots=True)
class LoadOptions:
    """None picks a value to suit the model and the machine."""

    pool_cells: int | None = None
    sequences: int | None = None
    threads: int | None = None
    gpu_layers: int | None = None
    past_trained_length: bool = False
    # Jinja source that replaces the model's own.
    chat_template: str | None = None
    # Whether a vision model's projector is loaded, and which. None is the one paired with it.
    pictures: bool = True
    projector: Path | None = None
    kv_type: KvType = KvType.F16
    flash_attention: bool | None = None
    load_mode: LoadMode = LoadMode.AUTOMATIC
    adapters: tuple[Adapter, ...] = ()
    # Even if there seems to be too little memory.
    load_anyway: bool = False

    def check(self) -> None:
        if self.kv_type is not KvType.F16 and self.flash_attention is False:
            raise AntiphonError(
                "A quantized KV cache needs flash attention.",
                "Switch flash attention on, or choose F16.",
                Fix.LOAD_OPTIONS,
            )
        lowest, highest = ADAPTER_SCALE_RANGE
        for adapter in self.adapters:
            if not lowest <= adapter.scale <= highest:
                raise AntiphonError(
                    "A scale of {value} for {name} is not possible.",
                    "Choose from {lowest:,} to {highest:,}.",
                    Fix.LOAD_OPTIONS,
                    value=adapter.scale,
                    name=adapter.path.name,
                    lowest=lowest,
                    highest=highest,
                )
        if values := _outside(self.pool_cells, POOL_CELLS_RANGE):
            raise AntiphonError(
                "A pool of {value:,} cells is not possible.",
                "Choose from {lowest:,} to {highest:,}.",
                Fix.LOAD_OPTIONS,
                **values,
            )
        if values := _outside(self.sequences, SEQUENCES_RANGE):
            raise AntiphonError(
                "{value:,} sequence IDs are not possible.",
                "Choose from {lowest:,} to {highest:,}.",
                Fix.LOAD_OPTIONS,
                **values,
            )
        if values := _outside(self.threads, THREADS_RANGE):
            raise AntiphonError(
                "{value:,} threads are not possible.",
                "Choose from {lowest:,} to {highest:,}.",
                Fix.LOAD_OPTIONS,
                **values,
            )


def _outside(value: int | None, allowed: tuple[int, int]) -> dict[str, int] | None:
    lowest, highest = allowed
    if value is None or lowest <= value <= highest:
        return None
    return {"value": value, "lowest": lowest, "highest": highest}


@dataclass(frozen=True, slots=True)
class PoolShape:
    family: MemoryFamily
    cells: int
    sequences: int
    # The most tokens that one decode call takes.
    batch_tokens: int
    # The most tokens that one chat may hold.
    chat_tokens: int
    bytes_per_cell: int
    state_bytes_per_sequence: int = 0
    window: int = 0
    window_cells: int = 0


@dataclass(frozen=True, slots=True)
class ModelInfo:
    path: Path
    name: str
    architecture: str
    parameters: int
    weights_bytes: int
    trained_tokens: int
    tokenizer_id: str
    shape: PoolShape
    threads: int
    # Complete: the model file's values over the usual ones.
    sampling: Sampling
    can_switch_thinking: bool
    # Set if the model can see pictures.
    projector: Path | None = None
    # What llama.cpp really allocated.
    allocation: Allocation = field(default_factory=Allocation)
    placement: Placement = field(default_factory=Placement)
