import pytest

from antiphon.llama import backends
from antiphon.llama.binding import BACKENDS


def test_the_cpu_is_always_there():
    assert "CPU" in BACKENDS.names
    assert BACKENDS.cpu_features
    assert all(feature.replace("_", "").isalnum() for feature in BACKENDS.cpu_features)


def test_loading_again_adds_nothing():
    assert backends.load_backends() == BACKENDS


@pytest.mark.parametrize(
    ("started", "module", "reason"),
    [
        (("BLAS", "CPU"), "libggml-cpu.so", "built without GPU support"),
        (("CPU",), "libggml-vulkan.so", "no Vulkan driver could be started"),
        (("CPU",), "ggml-vulkan.dll", "no Vulkan driver could be started"),
        (("Vulkan", "CPU"), "libggml-vulkan.so", "Vulkan found no GPU"),
    ],
)
def test_the_lack_of_a_gpu_is_explained(monkeypatch, tmp_path, started, module, reason):
    (tmp_path / module).touch()
    monkeypatch.setattr(backends, "_FOLDER", tmp_path)
    assert reason in str(backends._why_no_gpu(started))
