"""How many threads are worth running. Each step waits for its slowest thread."""

import ctypes
import struct
import sys
from collections.abc import Collection
from pathlib import Path

import psutil

from antiphon.llama.limits import ROOT, cpu_quota

# Of the best core's. ARM's middle cores have about three quarters, and its little ones under half.
_LEAST_CAPACITY = 0.6
# Of SYSTEM_CPU_SET_INFORMATION: size, group, core and efficiency class.
_CPU_SET = struct.Struct("<I8xHxB2xB")


def default_threads() -> int:
    """One for each fast physical core: a second on a core only spins."""
    process = psutil.Process()
    if sys.platform == "darwin":
        cores = _apple_cores()
    elif sys.platform == "win32":
        cores = min(windows_cores(_cpu_sets()), len(process.cpu_affinity()))
    else:
        cores = linux_cores(process.cpu_affinity())
    return cores or psutil.cpu_count(logical=False) or 1


def linux_cores(allowed: Collection[int], root: Path = ROOT) -> int:
    """Part of a core is not counted, since a throttled thread holds up the others."""
    cpus = root / "sys/devices/system/cpu"
    capacity = {cpu: int(_read(cpus / f"cpu{cpu}/cpu_capacity") or 1) for cpu in allowed}
    least = _LEAST_CAPACITY * max(capacity.values())
    fast = {cpu for cpu in allowed if capacity[cpu] >= least}
    fast = fast - _cpu_list(_read(root / "sys/devices/cpu_atom/cpus")) or fast
    cores = len({_read(cpus / f"cpu{cpu}/topology/thread_siblings_list") or cpu for cpu in fast})
    return max(1, min(cores, int(cpu_quota(root) or cores)))


def windows_cores(cpu_sets: bytes) -> int:
    """The highest efficiency class is the fastest."""
    classes, offset = {}, 0
    while offset < len(cpu_sets):
        size, group, core, efficiency = _CPU_SET.unpack_from(cpu_sets, offset)
        classes[group, core] = efficiency
        offset += size
    return list(classes.values()).count(max(classes.values(), default=0))


def _cpu_sets() -> bytes:
    ask = ctypes.CDLL("kernel32").GetSystemCpuSetInformation
    size = ctypes.c_ulong()
    ask(None, 0, ctypes.byref(size), None, 0)
    sets = ctypes.create_string_buffer(size.value)
    return sets.raw if ask(sets, size, ctypes.byref(size), None, 0) else b""


def _apple_cores() -> int:
    cores = ctypes.c_int()
    size = ctypes.c_size_t(ctypes.sizeof(cores))
    ctypes.CDLL(None).sysctlbyname(
        b"hw.perflevel0.physicalcpu",
        ctypes.byref(cores),
        ctypes.byref(size),
        None,
        ctypes.c_size_t(),
    )
    return cores.value


def _cpu_list(text: str) -> set[int]:
    """From a list such as "0-3,8"."""
    spans = (span.split("-") for span in text.split(",") if span)
    return {cpu for span in spans for cpu in range(int(span[0]), int(span[-1]) + 1)}


def _read(path: Path) -> str:
    try:
        return path.read_text().strip()
    except OSError:
        return ""
