"""The memory of this process, of the models in it and of the machine."""

import re
import sys
import time
from collections.abc import Iterable
from dataclasses import astuple, dataclass
from pathlib import Path

import psutil

from antiphon.core.memory import Device, DeviceKind, Footprint
from antiphon.core.model import ModelInfo
from antiphon.llama.limits import ram_now


def process_memory_bytes() -> int:
    return psutil.Process().memory_info().rss


class ProcessMemory:
    """Resident bytes. The average is over time, however unevenly the samples come."""

    def __init__(self) -> None:
        self.now = self.average = process_memory_bytes()
        self._started_at = self._sampled_at = time.monotonic()
        self._byte_seconds = 0.0
        self._highest = self.now

    def sample(self) -> None:
        at, size = time.monotonic(), process_memory_bytes()
        self._byte_seconds += self.now * (at - self._sampled_at)
        self.now, self._sampled_at, self._highest = size, at, max(size, self._highest)
        if at > self._started_at:
            self.average = round(self._byte_seconds / (at - self._started_at))

    def peak(self) -> int:
        """The system's own record, which misses no spike between samples but may lag."""
        return max(self._highest, _recorded_peak())


def _recorded_peak() -> int:
    if sys.platform == "win32":
        return int(psutil.Process().memory_info().peak_wset)
    elif sys.platform == "linux":  # noqa: RET505 - mypy follows platforms only through elif
        # Here getrusage would start from the peak of whatever launched the app.
        found = re.search(rb"VmHWM:\s*(\d+)", Path("/proc/self/status").read_bytes())
        return int(found[1]) * 1024 if found else 0
    else:
        import resource

        return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss


@dataclass(frozen=True, slots=True)
class MachineUse:
    ram_bytes: int
    used_ram_bytes: int
    gpus: tuple[Device, ...]


def read_machine(with_gpus: bool) -> MachineUse:
    """Blocking. Asking for GPUs loads llama.cpp, so it waits until a model has done that."""
    gpus: tuple[Device, ...] = ()
    if with_gpus:
        from antiphon.llama.devices import devices

        gpus = tuple(device for device in devices() if device.kind is not DeviceKind.CPU)
    total, available = ram_now()
    return MachineUse(total, total - available, gpus)


def used_vram_bytes(gpu: Device) -> int | None:
    if gpu.total_bytes is None or gpu.free_bytes is None:
        return None
    return gpu.total_bytes - gpu.free_bytes


def footprint_of(models: Iterable[ModelInfo]) -> Footprint:
    """RAM and VRAM together."""
    places = [place for model in models for place in (model.allocation.ram, model.allocation.vram)]
    return Footprint(*map(sum, zip(*map(astuple, places), strict=True)))
