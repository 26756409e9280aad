"""Estimates and the dashboard's figures, against the buffers that llama.cpp says it allocated."""

import logging
import re
from dataclasses import asdict, replace

import pytest

from antiphon.core.errors import AntiphonError
from antiphon.core.model import KvType, LoadMode, LoadOptions, MemoryFamily
from antiphon.core.progress import Watch
from antiphon.engine.estimating import estimate
from antiphon.engine.loading import open_model
from antiphon.engine.sizing import Machine
from antiphon.llama.binding import api
from antiphon.llama.quantize import quantize
from tests.support import tiny_weights
from tests.support.models import write_tiny_model

GB = 2**30
FAMILIES = {
    "llama": MemoryFamily.PLAIN,
    "gemma3": MemoryFamily.SLIDING_WINDOW,
    "lfm2": MemoryFamily.HYBRID,
    "mamba": MemoryFamily.RECURRENT,
}


@pytest.fixture
def load(closing, caplog, monkeypatch):
    """Gives the model's info, and the bytes of each kind of buffer in the real load's log."""
    monkeypatch.setattr("antiphon.engine.templates.ChatTemplate.can_switch_thinking", False)
    caplog.set_level(logging.INFO, "llama.cpp")

    def load(path, options):
        opened = open_model(path, options, Watch())
        closing.callback(opened.close)
        closing.callback(opened.handover.backend.close)
        real_load = caplog.text.rpartition("no_alloc              = 0")[2]
        buffers = dict.fromkeys(("model", "KV", "RS", "compute", "output"), 0)
        for kind, size in re.findall(r"(\w+) buffer size = +([\d.]+) MiB", real_load):
            buffers[kind] = buffers.get(kind, 0) + float(size) * 2**20
        return opened.info, buffers

    return load


def assert_estimate_holds(path, options, info, buffers):
    expected = estimate(path, options, Machine.now()).allocation.ram
    assert expected.total == pytest.approx(sum(buffers.values()), rel=0.05)
    assert asdict(expected) == pytest.approx(asdict(info.allocation.ram), rel=0.05)
    assert info.allocation.ram.total == pytest.approx(sum(buffers.values()), rel=0.01)


@pytest.mark.parametrize("kv_type", [KvType.F16, KvType.Q8_0])
@pytest.mark.parametrize("kind", FAMILIES)
def test_the_estimate_and_the_kv_bytes_agree_with_llama_cpp(load, tiny_model, kind, kv_type):
    options = LoadOptions(pool_cells=16_384, sequences=64, gpu_layers=0, kv_type=kv_type)
    info, buffers = load(tiny_model(kind), options)
    shape = info.shape
    assert shape.family is FAMILIES[kind]
    assert_estimate_holds(tiny_model(kind), options, info, buffers)
    ram = info.allocation.ram
    assert ram.kv + ram.window_kv == pytest.approx(buffers["KV"], rel=0.01)
    assert ram.recurrent == pytest.approx(buffers["RS"], rel=0.01)
    assert shape.bytes_per_cell * shape.cells == pytest.approx(ram.kv, rel=0.01)
    # Worked out by hand: layers with a full cache, K and V, and one head of 32 values.
    full_layers = {"llama": 6, "gemma3": 1, "lfm2": 3, "mamba": 0}[kind]
    assert shape.bytes_per_cell == full_layers * 2 * (64 if kv_type is KvType.F16 else 34)
    assert bool(ram.window_kv) == (kind == "gemma3")


@pytest.mark.parametrize(
    "options",
    [
        LoadOptions(2048, kv_type=KvType.Q8_0, load_mode=LoadMode.READ),
        LoadOptions(2048, flash_attention=False),
    ],
)
def test_the_estimate_holds_for_a_real_model(load, model_q8, options):
    options = replace(options, gpu_layers=0)
    info, buffers = load(model_q8, options)
    assert_estimate_holds(model_q8, options, info, buffers)
    assert bool(info.allocation.mapped_bytes) == (options.load_mode is not LoadMode.READ)


def test_the_estimate_counts_tied_embeddings_that_are_repacked(load, tmp_path, monkeypatch):
    weights, settings = tiny_weights._weights, api.llama_model_quantize_default_params()
    settings.pure = True  # Or the embeddings would keep a type that few CPUs repack.

    def without_output(*shape):
        return {name: each for name, each in weights(*shape).items() if name != "output.weight"}

    monkeypatch.setattr(tiny_weights, "_weights", without_output)
    monkeypatch.setattr(api, "llama_model_quantize_default_params", lambda: settings)
    tied = tmp_path / "tied.gguf"
    quantize(write_tiny_model(tmp_path / "full.gguf"), tied, "Q4_0")
    options = LoadOptions(256, gpu_layers=0)
    assert_estimate_holds(tied, options, *load(tied, options))


@pytest.mark.parametrize("flash_attention", [None, False])
def test_the_default_pool_leaves_a_quarter_of_ram_free(model_q8, flash_attention):
    machine = Machine(2 * GB, GB + GB // 8, 0)
    plan = estimate(model_q8, LoadOptions(flash_attention=flash_attention), machine)
    assert 2048 < plan.cells < 16_384
    assert machine.available_bytes - plan.allocation.ram.total >= machine.total_bytes / 4


def test_too_little_memory_is_refused_unless_the_user_insists(load, tiny_model, monkeypatch):
    monkeypatch.setattr(Machine, "now", lambda: Machine(GB, 2**20, 0))
    with pytest.raises(AntiphonError, match="Load anyway"):
        load(tiny_model("spm"), LoadOptions(4096))
    assert load(tiny_model("spm"), LoadOptions(4096, load_anyway=True))[0].shape.cells == 4096


def test_one_sequence_gets_no_more_cells_than_it_can_use(model_q8):
    roomy = Machine(64 << 30, 60 << 30, 0)
    cells = [estimate(model_q8, LoadOptions(sequences=n), roomy).cells for n in (1, 2, 32)]
    assert cells == [8192, 16384, 16384]
