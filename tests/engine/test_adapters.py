import numpy as np
import pytest

from antiphon.core.batch import Run
from antiphon.core.errors import AntiphonError, Fix
from antiphon.core.model import Adapter, KvType, LoadOptions
from antiphon.core.progress import Watch
from antiphon.engine.commands import Release
from antiphon.engine.loading import open_model
from antiphon.llama.context import Context
from antiphon.llama.model import Model
from tests.support.adapters import write_adapter
from tests.support.rig import Rig

PROMPT = [10 + number % 200 for number in range(600)]


def logits(path, *adapters):
    with Model(path, 0, Watch(), adapters=adapters) as model, Context(model, 256, 1, 1) as context:
        context.decode([Run(0, 0, PROMPT[:8], logit_rows=1)])
        return context.logits(0).copy()


def test_an_adapter_changes_the_logits_by_its_scale(tiny_model, tmp_path):
    model, path = tiny_model("spm"), write_adapter(tmp_path / "style.gguf")
    plain = logits(model)
    off, slight, full = (
        np.abs(logits(model, Adapter(path, scale)) - plain).max() for scale in (0, 0.05, 1)
    )
    assert 0 == off < slight < full / 3


def test_the_disk_cache_serves_only_the_same_adapters_scales_and_kv_type(
    tiny_model, tmp_path, folders, monkeypatch
):
    monkeypatch.setattr("antiphon.engine.templates.ChatTemplate.can_switch_thinking", False)
    path, adapter = tiny_model("spm"), write_adapter(tmp_path / "style.gguf")

    def hits(**options):
        opened = open_model(path, LoadOptions(1024, **options), Watch())
        handover = opened.handover
        rig = Rig(handover.backend, folders.kv_cache, model=path, fingerprint=handover.fingerprint)
        reused = rig.ask("chat", PROMPT).last.stats.reused_tokens
        rig.post(Release("chat"))
        rig.close()
        opened.close()
        return reused > 0

    for options in (
        {},
        {"adapters": (Adapter(adapter),)},
        {"adapters": (Adapter(adapter, 0.5),)},
        {"kv_type": KvType.Q8_0},
        {"flash_attention": False},
    ):
        assert (hits(**options), hits(**options)) == (False, True), options
    assert not hits(adapters=(Adapter(write_adapter(adapter, seed=1)),))


@pytest.mark.parametrize(
    ("make", "reason"),
    [
        (lambda path: write_adapter(path, "gemma3"), "arch mismatch"),
        (lambda path: write_adapter(path, width=32), "incorrect shape"),
        (lambda path: path.write_text("Dear diary"), ""),
        (lambda path: None, ""),
    ],
)
def test_a_wrong_adapter_is_refused_by_name(tiny_model, tmp_path, make, reason):
    make(path := tmp_path / "other.gguf")
    with pytest.raises(AntiphonError, match=f"adapter other.gguf cannot .*{reason}") as refusal:
        open_model(tiny_model("spm"), LoadOptions(adapters=(Adapter(path),)), Watch())
    assert refusal.value.problem.fix is Fix.LOAD_OPTIONS
