import shutil

import pytest

from antiphon.library.starters import best_starter
from tests.support.checkpoints import write_checkpoint
from tests.support.hub_server import serving_as_hub


@pytest.fixture
def hub(tmp_path, monkeypatch):
    (tmp_path / "hub").mkdir()
    monkeypatch.setattr("antiphon.services.library.model_list.installed_memory", lambda: 8 * 2**30)
    with serving_as_hub(tmp_path / "hub", monkeypatch) as server:
        yield server


@pytest.mark.parametrize(
    ("memory_gb", "name"),
    [(2, "SmolLM2 360M"), (4, "Qwen3.5 2B"), (16, "Qwen3.5 9B"), (64, "Qwen3.6 35B-A3B")],
)
def test_the_best_starter_follows_the_memory(memory_gb, name):
    assert best_starter(memory_gb * 2**30).name == name


def test_another_apps_model_is_one_click(user_home, unstarted_app, tiny_model):
    theirs = user_home / ".lmstudio/models/a/b/theirs.gguf"
    theirs.parent.mkdir(parents=True)
    shutil.copy(tiny_model("spm"), theirs)
    app = unstarted_app.start()
    app.click_row(app.window.welcome.offers.on_disk, "theirs")
    app.wait(lambda: app.tab)
    assert list(app.models.loaded) == [theirs]


def test_the_starter_can_be_cancelled_can_fail_and_is_one_click(hub, unstarted_app, tiny_model):
    shutil.copy(tiny_model("spm"), hub.folder / "Qwen3.5-4B-Q4_K_M.gguf")
    app = unstarted_app.start()
    offers = app.window.welcome.offers
    assert offers.starter_name.text() == "Qwen3.5 4B" and not hub.requests
    hub.stall_weights = True
    app.click(offers.starter_button)
    app.wait(lambda: "50%" in app.window.library.button.text())
    app.click(offers.job_card.cancel_button)
    hub.stall_weights, hub.refusal = False, (403, "GatedRepo")
    app.click(offers.starter_button)
    app.wait(lambda: "gated" in offers.job_card.status.text())
    assert app.window.library.notice.isHidden()
    hub.refusal = None
    app.click(offers.job_card.resume_button)
    app.wait(lambda: app.tab)
    assert [path.name for path in app.models.loaded] == ["Qwen3.5-4B-Q4_K_M.gguf"]
    assert app.window.library.notice.isHidden()


def test_the_quick_demo_is_converted_and_opened(hub, unstarted_app, folders):
    write_checkpoint(hub.folder)
    app = unstarted_app.start()
    assert app.window.welcome.offers.demo_button.text().startswith("Quick demo: SmolLM2")
    app.click(app.window.welcome.offers.demo_button)
    app.wait(lambda: app.tab)
    assert list(app.models.loaded) == [folders.models / "SmolLM2-360M-Instruct-Q8_0.gguf"]
