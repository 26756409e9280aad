import pytest
from PySide6.QtWidgets import QApplication, QFileDialog

from antiphon.core.memory import Allocation, Device, DeviceKind, Footprint
from antiphon.core.model import Adapter, KvType, LoadMode, LoadOptions
from antiphon.engine.estimating import placement_of
from antiphon.engine.sizing import Estimate, Machine
from antiphon.ui.models.options_dialog import OptionsDialog
from tests.support.adapters import write_adapter
from tests.support.library import write_projector
from tests.ui.chat.driving import overtype

GB = 2**30


@pytest.fixture
def dialog(app, tiny_model):
    """For a model that has not been loaded."""
    app.press("Alt+M")
    app.pick("Open a model file with options")
    app.choose_path(tiny_model("spm"))
    return app.dialog(OptionsDialog)


def press_in(app, widget, *keys):
    app.activate(widget.window())
    widget.setFocus()
    for key in keys:
        app.press(key)


def shown(app, dialog, row):
    app.wait(lambda: dialog.fit.estimate)
    return dialog.fit.rows[row][1].text()


def test_the_estimate_follows_the_options_and_they_are_remembered(
    app, dialog, tiny_model, tmp_path
):
    model, adapter = tiny_model("spm"), write_adapter(tmp_path / "style.gguf")
    overtype(app, dialog.pool_cells, "65536")
    overtype(app, dialog.gpu_layers, "0")
    assert dialog.fit.verdict.text() == "Working it out…"
    assert shown(app, dialog, "kv") == "48 MB"
    press_in(app, dialog.kv_type, "Down")
    assert shown(app, dialog, "kv") == "26 MB"
    assert "Back end: CPU" in dialog.fit.backend.text() and not app.models.loaded
    press_in(app, dialog.flash_attention, "End")
    app.wait(lambda: "needs flash attention" in dialog.fit.verdict.text())
    press_in(app, dialog.flash_attention, "Up")
    press_in(app, dialog.load_mode, "Down", "Down")
    press_in(app, dialog.pictures, "Down")
    app.click(dialog.adapters.add_button)
    app.choose_path(adapter)
    app.activate(dialog)
    overtype(app, dialog.adapters.rows[adapter].scale, "0.5")
    expected = app.wait(lambda: dialog.fit.estimate).allocation.ram.total
    app.click(dialog.accept_button)
    app.wait(lambda: app.preferences.current_model)
    info = app.wait(lambda: app.models.loaded.get(model))
    assert info.allocation.ram.total == pytest.approx(expected, rel=0.05)
    state = app.window.model_status.state
    assert state.text().endswith("CPU") and str(info.placement.reason)[:20] in state.toolTip()
    assert app.restart().preferences.options_for(model) == LoadOptions(
        pool_cells=65_536,
        gpu_layers=0,
        pictures=False,
        kv_type=KvType.Q8_0,
        flash_attention=True,
        load_mode=LoadMode.READ,
        adapters=(Adapter(adapter, 0.5),),
    )


def test_a_wrong_adapter_is_named_before_loading_and_can_be_removed(app, dialog, tmp_path):
    adapter = write_adapter(tmp_path / "other.gguf", "gemma3")
    app.click(dialog.adapters.add_button)
    app.choose_path(adapter)
    app.wait(lambda: "adapter other.gguf cannot be used" in dialog.fit.verdict.text())
    app.click(dialog.adapters.rows[adapter].remove_button)
    app.wait(lambda: dialog.fit.verdict.text().startswith("Fits"))


def test_a_chosen_projector_is_named_and_can_be_given_up(app, dialog, tmp_path):
    for name in ("first.gguf", "second.gguf"):
        press_in(app, dialog.pictures, "End")
        app.choose_path(projector := write_projector(tmp_path / name))
        assert (dialog.pictures.currentText(), dialog.options().projector) == (name, projector)
    assert dialog.pictures.count() == 4
    press_in(app, dialog.pictures, "End")
    app.dialog(QFileDialog).reject()
    assert dialog.options().projector == projector
    press_in(app, dialog.pictures, "Home")
    assert dialog.options() == LoadOptions()


def test_what_does_not_fit_can_be_loaded_anyway(app, dialog, monkeypatch, tiny_model):
    monkeypatch.setattr(Machine, "now", lambda: Machine(GB, 2**20, 0))
    overtype(app, dialog.pool_cells, "4096")
    app.wait(lambda: dialog.fit.verdict.text().startswith("Does not fit"))
    app.press("Return")
    app.wait(app.window.loader.notice.isVisible)
    app.click(app.window.loader.notice.button)
    press_in(app, app.dialog(OptionsDialog).load_anyway, "Space", "Return")
    assert app.wait(lambda: app.models.loaded.get(tiny_model("spm"))).shape.cells == 4096


def test_a_split_between_a_stated_gpu_and_the_cpu_is_shown_in_a_small_window(dialog):
    gpu = Device("Vulkan0", "Card", "Vulkan", DeviceKind.GPU, 4 * GB, 6 * GB)
    machine = Machine(16 * GB, 9 * GB, 0, (gpu,))
    allocation = Allocation(Footprint(2 * GB, 1, 1, 1, 1, 1, 1), Footprint(3 * GB))
    placement = placement_of(20, 33, LoadOptions(), machine)
    dialog.fit.show_estimate(Estimate(8192, 8, 4, placement, allocation, machine))
    QApplication.processEvents()
    labels = dialog.fit.rows["weights"]
    assert [label.text() for label in labels if label.isVisible()][1:] == ["2.0 GB", "3.0 GB"]
    for words in ("Vulkan + CPU", "20 of 33 layers fit", "Card: 4.0 GB of 6.0 GB free"):
        assert words in dialog.fit.backend.text()
    assert dialog.height() <= 680
