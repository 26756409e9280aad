"""What a model takes, and the devices that it can take it from."""

from dataclasses import astuple, dataclass
from enum import StrEnum, auto

from antiphon.core.errors import Problem


@dataclass(frozen=True, slots=True)
class Footprint:
    """Bytes in one kind of memory."""

    # With LoRA adapters, and with any tensor that llama.cpp holds twice.
    weights: int = 0
    kv: int = 0
    window_kv: int = 0
    recurrent: int = 0
    compute: int = 0
    output: int = 0
    # The size of its file.
    projector: int = 0

    @property
    def total(self) -> int:
        return sum(astuple(self))


@dataclass(frozen=True, slots=True)
class Allocation:
    ram: Footprint = Footprint()
    vram: Footprint = Footprint()
    # The part of `ram.weights` that is mapped from the file, which the system counts as free.
    mapped_bytes: int = 0


class DeviceKind(StrEnum):
    CPU = auto()
    GPU = auto()
    # A GPU whose memory is the computer's RAM.
    INTEGRATED = auto()


@dataclass(frozen=True, slots=True)
class Device:
    """None is unknown."""

    name: str  # Such as "CUDA0".
    description: str
    backend: str
    kind: DeviceKind
    free_bytes: int | None
    total_bytes: int | None
    # From 0 to 1, for all programs together.
    utilisation: float | None = None


@dataclass(frozen=True, slots=True)
class Placement:
    """Where a model computes."""

    gpu_layers: int = 0
    # The output layer counts as one.
    layers: int = 0
    backend: str = "CPU"
    # Why any of it is on the CPU.
    reason: Problem | None = None
