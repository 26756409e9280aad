"""How busy a GPU is. ggml does not tell, so its driver is asked."""

import ctypes
import sys
from contextlib import suppress
from functools import cache
from pathlib import Path

_PCI_DEVICES = Path("/sys/bus/pci/devices")


def utilisation(bus_id: str) -> float | None:
    with suppress(OSError, ValueError):
        # AMD's driver for Linux.
        return int((_PCI_DEVICES / bus_id / "gpu_busy_percent").read_text()) / 100
    nvml, device, percents = _nvidia_library(), ctypes.c_void_p(), (ctypes.c_uint * 2)()
    if (
        nvml is None
        or nvml.nvmlDeviceGetHandleByPciBusId_v2(bus_id.encode(), ctypes.byref(device))
        or nvml.nvmlDeviceGetUtilizationRates(device, percents)
    ):
        return None
    return int(percents[0]) / 100


@cache
def _nvidia_library() -> ctypes.CDLL | None:
    try:
        nvml = ctypes.CDLL("nvml.dll" if sys.platform == "win32" else "libnvidia-ml.so.1")
    except OSError:
        return None
    return None if nvml.nvmlInit_v2() else nvml
