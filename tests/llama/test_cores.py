import struct

import pytest

from antiphon.llama.cores import linux_cores, windows_cores
from antiphon.llama.limits import ram_now

CPU = "sys/devices/system/cpu/cpu"
V1, V2 = {"proc/self/cgroup": "2:cpu,cpuacct:/job\n1:memory:/job"}, {"proc/self/cgroup": "0::/a/b"}
# Two fast cores with two threads each, then four efficiency cores.
SIBLINGS = {f"{CPU}{n}/topology/thread_siblings_list": ("0-1", "2-3")[n // 2] for n in range(4)}
ATOMS = SIBLINGS | {"sys/devices/cpu_atom/cpus": "4-6,7\n"}
ARM = {f"{CPU}{n}/cpu_capacity": size for n, size in enumerate([380] * 4 + [790] * 3 + [1024])}


def machine(root, files):
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(str(text))
    return root


def v1_quota(quota):
    folder = "sys/fs/cgroup/cpu"
    return V1 | {f"{folder}/cpu.cfs_quota_us": quota, f"{folder}/cpu.cfs_period_us": 100_000}


@pytest.mark.parametrize(
    ("files", "allowed", "cores"),
    [
        ({}, range(8), 8),
        (SIBLINGS, range(8), 6),
        (ATOMS, range(8), 2),
        (ATOMS, range(4, 7), 3),
        (ARM, range(8), 4),
        (V2 | {"sys/fs/cgroup/a/b/cpu.max": "max 100000"}, range(8), 8),
        (V2 | {"sys/fs/cgroup/a/cpu.max": "250000 100000\n"}, range(8), 2),
        (V2 | {"sys/fs/cgroup/cpu.max": "50000 100000"}, range(8), 1),
        (v1_quota(300_000), range(8), 3),
        (v1_quota(-1), range(8), 8),
    ],
)
def test_threads_are_the_fast_cores_that_may_be_used(tmp_path, files, allowed, cores):
    assert linux_cores(allowed, machine(tmp_path, files)) == cores


def test_windows_counts_the_cores_of_the_fastest_class():
    threads = [(0, 1), (0, 1), (2, 1), (2, 1), (4, 0), (5, 0), (6, 0)]
    records = (
        struct.pack("<IIIHBBBBB13x", 32, 0, 256 + number, 0, number, core, 0, 0, speed)
        for number, (core, speed) in enumerate(threads)
    )
    assert windows_cores(b"".join(records)) == 2


@pytest.mark.parametrize(
    ("groups", "folder", "limit", "use", "cache"),
    [
        (V2, "a", "max", "current", "active_file 100\ninactive_file 200"),
        (V1, "memory/job", "limit_in_bytes", "usage_in_bytes", "rss 1\ntotal_cache 300"),
    ],
)
def test_a_containers_memory_limit_counts(tmp_path, groups, folder, limit, use, cache):
    values = {limit: 1000, use: 700, "stat": cache}
    files = {f"sys/fs/cgroup/{folder}/memory.{name}": value for name, value in values.items()}
    assert ram_now(machine(tmp_path, groups | files)) == (1000, 600)
