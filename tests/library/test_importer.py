import os
import shutil
import subprocess
import sys

import pytest

from antiphon.core.errors import AntiphonError, WorkCancelled
from antiphon.core.progress import Stage, Watch
from antiphon.library.header import check_chat_model
from antiphon.library.importer import import_model
from antiphon.library.orders import unfinished
from antiphon.llama.quantize import BITS_PER_WEIGHT, quantize
from tests.support.checkpoints import write_checkpoint
from tests.support.hub_server import serving_as_hub


@pytest.fixture
def checkpoint(tmp_path):
    folder = tmp_path / "Small 模型 v1.5"
    write_checkpoint(folder, shards=2)
    return folder


@pytest.fixture
def hub(checkpoint, monkeypatch):
    with serving_as_hub(checkpoint, monkeypatch) as server:
        yield server


def test_a_repository_is_downloaded_converted_and_quantized(hub, checkpoint, folders):
    (checkpoint / "pytorch_model.bin").write_bytes(b"the same weights again")
    seen = []
    path = import_model("owner/small", "Q4_0", folders.models, Watch(seen.append))
    assert list(folders.models.glob("[!.]*")) == [path] == [folders.models / "small-Q4_0.gguf"]
    assert check_chat_model(path).metadata["general.file_type"] == 2
    assert "pytorch_model.bin" not in hub.fetched
    finished = [progress.stage for progress in seen if progress.fraction == 1]
    stages = [Stage.DOWNLOADING, Stage.CHECKING, Stage.CONVERTING, Stage.QUANTIZING]
    assert list(dict.fromkeys(finished)) == stages
    assert not unfinished(folders.models)


def test_another_architecture_is_refused_before_its_weights_are_fetched(hub, checkpoint, folders):
    write_checkpoint(checkpoint, architectures=["Qwen2ForCausalLM"])
    with pytest.raises(AntiphonError, match="Qwen2ForCausalLM"):
        import_model("owner/small", "Q8_0", folders.models, Watch())
    assert "config.json" in hub.fetched
    assert not [name for name in hub.fetched if name.endswith(".safetensors")]


def test_a_full_disk_is_noticed_before_the_weights_are_fetched(hub, folders, monkeypatch):
    usage = shutil.disk_usage(folders.models)._replace(free=1000)
    monkeypatch.setattr(shutil, "disk_usage", lambda _path: usage)
    with pytest.raises(AntiphonError, match=r"0\.0 GB free"):
        import_model("owner/small", "Q8_0", folders.models, Watch())
    assert not [name for name in hub.fetched if name.endswith(".safetensors")]


def test_an_interrupted_download_goes_on_where_it_stopped(hub, folders):
    hub.faults = [None, "stall"]
    with pytest.raises(WorkCancelled):
        import_model("owner/small", "Q8_0", folders.models, Watch(cancelled=hub.stalled))
    assert hub.hung_up.wait(60)
    assert not list(folders.models.glob("[!.]*"))
    hub.fetched.clear()
    import_model("owner/small", "Q8_0", folders.models, Watch())
    assert hub.fetched == ["model-00002-of-00002.safetensors"]


@pytest.mark.parametrize("stage", [Stage.CONVERTING, Stage.QUANTIZING])
def test_cancelling_leaves_nothing(checkpoint, folders, stage):
    watch = Watch(lambda progress: progress.stage == stage and watch.cancelled.set())
    with pytest.raises(WorkCancelled):
        import_model(str(checkpoint), "Q8_0", folders.models, watch)
    assert not list(folders.models.iterdir())


def test_a_file_or_a_mistyped_folder_is_not_looked_up(hub, checkpoint, folders):
    with pytest.raises(AntiphonError, match="There is no folder"):
        import_model(str(checkpoint / "absent"), "F16", folders.models, Watch())
    with pytest.raises(AntiphonError, match=r"config\.json is a file"):
        import_model(str(checkpoint / "config.json"), "F16", folders.models, Watch())


def test_importing_again_never_replaces_a_different_model(checkpoint, folders):
    def run():
        return import_model(str(checkpoint), "F16", folders.models, Watch())

    first = run()
    assert run() == first
    write_checkpoint(checkpoint, shards=2, max_position_embeddings=512)
    second = run()
    assert (first.name, second.name) == ("Small 模型 v1.5-F16.gguf", "Small 模型 v1.5-F16-2.gguf")
    assert [check_chat_model(path).trained_tokens for path in (first, second)] == [256, 512]


def test_only_a_dead_imports_leftovers_are_swept(tmp_path, folders):
    with subprocess.Popen([sys.executable, "-c", ""]) as finished:
        pass
    dead, alive = (folders.models / f".import-{pid}-x" for pid in (finished.pid, os.getpid()))
    dead.mkdir()
    alive.mkdir()
    snapshot = tmp_path / "models--owner--cached" / "snapshots" / "abc"
    write_checkpoint(snapshot)
    import_model(str(snapshot), "F16", folders.models, Watch())
    assert {path.name for path in folders.models.iterdir()} == {alive.name, "cached-F16.gguf"}


def test_every_offered_quantization_works(tiny_model, tmp_path):
    types = set()
    for quant in BITS_PER_WEIGHT:
        quantize(tiny_model("spm"), tmp_path / "out.gguf", quant)
        types.add(check_chat_model(tmp_path / "out.gguf").metadata["general.file_type"])
    assert len(types) == len(BITS_PER_WEIGHT)


def test_a_failed_quantization_gives_llama_cpps_reason(tmp_path):
    with pytest.raises(AntiphonError, match=r"absent\.gguf"):
        quantize(tmp_path / "absent.gguf", tmp_path / "out.gguf", "Q8_0")
