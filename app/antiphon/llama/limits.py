"""RAM and CPU time, as far as a container (cgroup v1 or v2) lets this process have them."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path, PurePosixPath

import psutil

ROOT = Path("/")
# The files for the limit and the use, and the entries in memory.stat for reclaimable pages.
_MEMORY_FILES = (
    ("memory.max", "memory.current", ("active_file", "inactive_file")),
    ("memory.limit_in_bytes", "memory.usage_in_bytes", ("total_cache",)),
)


def ram_now(root: Path = ROOT) -> tuple[int, int]:
    """Total and available bytes."""
    memory = psutil.virtual_memory()
    total, available = memory.total, memory.available
    for group in _groups("memory", root):
        for limit_file, use_file, cache_entries in _MEMORY_FILES:
            with suppress(OSError, ValueError, KeyError):
                limit, used = (int((group / name).read_text()) for name in (limit_file, use_file))
                entries = dict(map(str.split, (group / "memory.stat").read_text().splitlines()))
                used -= sum(int(entries[name]) for name in cache_entries)
                total, available = min(total, limit), min(available, max(0, limit - used))
    return total, available


def cpu_quota(root: Path = ROOT) -> float | None:
    """In cores."""
    quotas = []
    for group in _groups("cpu", root):
        for names in (("cpu.max",), ("cpu.cfs_quota_us", "cpu.cfs_period_us")):
            # No limit reads "max" in v2, and -1 in v1.
            with suppress(OSError, ValueError):
                words = " ".join((group / name).read_text() for name in names).split()
                quota, period = map(int, words)
                quotas += [quota / period] if quota > 0 else []
    return min(quotas, default=None)


def _groups(controller: str, root: Path) -> Iterator[Path]:
    """Ours and those above it, whose limits hold too. A container may see only the top one."""
    try:
        lines = (root / "proc/self/cgroup").read_text().splitlines()
    except OSError:
        return
    for line in lines:
        _number, controllers, path = line.split(":", 2)
        if not controllers or controller in controllers.split(","):
            mount = root / "sys/fs/cgroup" / (controller if controllers else "")
            group = PurePosixPath(path.lstrip("/"))
            yield from (mount / each for each in (group, *group.parents))
