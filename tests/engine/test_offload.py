"""The choice of GPU layers, on stated devices and stated logs: no GPU takes part."""

import pytest

from antiphon.core.memory import Allocation, Device, DeviceKind, Footprint, Placement
from antiphon.core.model import LoadOptions
from antiphon.engine.estimating import placement_of
from antiphon.engine.sizing import Estimate, Machine, choose_cells
from antiphon.llama import gpu_load
from antiphon.llama.buffers import allocation_in
from antiphon.llama.cache_sizes import CacheSizes
from antiphon.llama.devices import devices
from antiphon.llama.dry_run import place_weights
from antiphon.llama.offload import most_layers, room_on

MB, GB = 2**20, 2**30
ASSIGNED = [
    f"load_tensors: layer {layer:3} assigned to device {device}, is_swa = 0"
    for layer, device in enumerate(("CPU", "CUDA0", "CUDA0", "CUDA0"))
]


def gpu(free_gb, kind=DeviceKind.GPU):
    return Device("CUDA0", "Card", "CUDA", kind, free_gb and free_gb * GB, 24 * GB)


@pytest.mark.parametrize(
    ("free_gb", "layers"), [((24,), 33), ((4,), 11), ((4, 4), 24), ((1,), 0), ((None,), 0), ((), 0)]
)
def test_as_many_layers_as_fit_with_a_margin(free_gb, layers):
    room = room_on([gpu(free) for free in free_gb])
    assert most_layers(33, lambda count: 500 * MB + count * 250 * MB, room) == layers


def test_the_default_pool_fills_what_the_weights_leave_of_a_gpu():
    def cells(free_gb):
        machine = Machine(64 * GB, 60 * GB, 0, (gpu(free_gb),))
        sizes, room = CacheSizes(128 << 10, 0, 0, 0), room_on(machine.gpus)
        return choose_cells(LoadOptions(), sizes, 131_072, 5 * GB, machine, room)

    assert (cells(24), cells(8), cells(4)) == (32_768, 18_432, 8_192)


def test_the_back_end_comes_with_its_reason():
    machine = Machine(GB, GB, 0, (gpu(4),))
    assert placement_of(33, 33, LoadOptions(), machine) == Placement(33, 33, "CUDA")
    split = placement_of(11, 33, LoadOptions(), machine)
    assert str(split.reason) == "11 of 33 layers fit in the free memory of Card."
    refused = placement_of(0, 33, LoadOptions(gpu_layers=0), machine)
    assert refused.backend == "CPU" and "load options" in str(refused.reason)


@pytest.mark.parametrize(("kind", "fits"), [(DeviceKind.GPU, True), (DeviceKind.INTEGRATED, False)])
def test_an_integrated_gpu_takes_from_ram(kind, fits):
    allocation = Allocation(Footprint(weights=GB), Footprint(weights=6 * GB))
    plan = Estimate(256, 1, 1, Placement(), allocation, Machine(8 * GB, 5 * GB, 0, (gpu(8, kind),)))
    assert (plan.fits_ram, plan.fits_vram) == (fits, True)


def test_tied_embeddings_stay_in_ram_and_go_to_the_gpu_as_the_output():
    sizes = {"token_embd.weight": 100, "output_norm.weight": 1}
    sizes |= {f"blk.{layer}.ffn_up.weight": 10 for layer in range(3)}
    loading = ["create_tensor: loading tensor token_embd.weight"]
    assert place_weights(sizes, ASSIGNED + loading) == (110, 21)
    assert place_weights(sizes, ASSIGNED + loading * 2) == (110, 121)


@pytest.mark.parametrize("kv_buffers", [(4, 8), (0, 0)], ids=["real", "dry"])
def test_ram_and_vram_are_told_apart_in_the_log(kv_buffers):
    log = f"""\
load_tensors:   CPU_Mapped model buffer size =   100.00 MiB
load_tensors:        CUDA0 model buffer size =   200.00 MiB
llama_context:  CUDA_Host  output buffer size =     2.00 MiB
llama_kv_cache: layer   0: dev = CPU
llama_kv_cache: layer   1: dev = CUDA0
llama_kv_cache: layer   2: dev = CUDA0
llama_kv_cache:        CPU KV buffer size = {kv_buffers[0]:8.2f} MiB
llama_kv_cache:      CUDA0 KV buffer size = {kv_buffers[1]:8.2f} MiB
llama_kv_cache: size =   12.00 MiB (   512 cells,   3 layers,  1/1 seqs)
sched_reserve:      CUDA0 compute buffer size =    25.00 MiB
sched_reserve:  CUDA_Host compute buffer size =     5.00 MiB
sched_reserve:      CUDA0 compute buffer size =    30.00 MiB"""
    assert allocation_in(log.splitlines()) == Allocation(
        Footprint(weights=100 * MB, kv=4 * MB, compute=5 * MB, output=2 * MB),
        Footprint(weights=200 * MB, kv=8 * MB, compute=30 * MB),
        mapped_bytes=100 * MB,
    )


def test_the_cpu_is_listed_with_its_real_free_memory():
    [cpu] = [device for device in devices() if device.kind is DeviceKind.CPU]
    assert 0 < cpu.free_bytes < cpu.total_bytes and cpu.utilisation is None


def test_utilisation_is_known_only_where_a_driver_tells_it(tmp_path, monkeypatch):
    monkeypatch.setattr(gpu_load, "_PCI_DEVICES", tmp_path)
    (tmp_path / "card").mkdir()
    (tmp_path / "card" / "gpu_busy_percent").write_text("37\n")
    assert (gpu_load.utilisation("card"), gpu_load.utilisation("other")) == (0.37, None)
