import shutil

from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

from antiphon.library.stages import Stages
from antiphon.ui.dialogs import FormDialog
from antiphon.ui.library.folders_dialog import FoldersDialog
from antiphon.ui.library.making_dialogs import ImportDialog, QuantizeDialog
from antiphon.ui.models.options_dialog import OptionsDialog
from tests.support.checkpoints import write_checkpoint
from tests.support.library import write_gguf


def names(table):
    return [row.cells[0].text for row in table.rows]


def texts(table):
    return [[cell.text for cell in row.cells] for row in table.rows]


def test_the_list_shows_sorts_and_filters(app, folders, open_screen, click_cell):
    write_gguf(folders.models / "large.gguf", weights=500_000)
    write_gguf(folders.models / "small.gguf", {"general.architecture": "mamba"}, file_type=15)
    (folders.models / "broken.gguf").touch()
    page = open_screen().local
    table = page.table
    app.wait(lambda: names(table) == ["broken", "large", "small"])
    assert texts(table)[0][1].startswith("This file is empty.")
    assert texts(table)[1] == ["large", "llama", "0.5M", "Q8_0", "4K", "Fits", "2 MB", "Antiphon"]
    assert page.details.name.text() == "large"
    click_cell(table, "broken")
    assert not page.details.use_button.isEnabled()
    header = table.horizontalHeader()
    size_title = QPoint(header.sectionViewportPosition(6) + 15, 5)
    QTest.mouseClick(header.viewport(), Qt.MouseButton.LeftButton, pos=size_title)
    assert names(table) == ["broken", "small", "large"]
    click_cell(table, "small")
    assert texts(page.details.metadata)[0] == ["architecture", "mamba"]
    QTest.keyClick(page.details.metadata, Qt.Key.Key_Return)
    whole = app.dialog(FormDialog)
    assert whole.windowTitle() == "general.architecture"
    app.click(whole.accept_button)
    QTest.keyClicks(page.search, "q4 MAMBA")
    assert names(table) == ["small"]
    QTest.keyClick(page.kind, Qt.Key.Key_End)
    assert page.empty.isVisible() and not page.details.isVisible()


def test_the_list_starts_at_the_current_model_and_follows_its_unloading(
    app, folders, tiny_model, open_screen
):
    write_gguf(folders.models / "first.gguf")
    app.load(model := shutil.copy(tiny_model("spm"), folders.models / "tiny.gguf"))
    page = open_screen().local
    app.wait(lambda: names(page.table) == ["first", "tiny"])
    assert (page.details.name.text(), page.details.facts.text()) == ("tiny", "Loaded now.")
    app.run(app.models.unload(model))
    assert page.details.facts.text().startswith("Needs roughly")
    assert page.table.rows[1].cells[0].icon == "cube"


def test_the_keyboard_opens_and_closes_the_screen(app):
    app.press("Ctrl+Shift+L")
    screen = app.window.library.screen
    app.activate(screen)
    app.type("words")
    app.press("Escape")
    assert screen.isVisible() and not screen.local.search.text()
    app.press("Escape")
    assert not screen.isVisible()


def test_a_folder_is_added_and_its_model_forgotten_and_recalled(app, tmp_path, open_screen):
    theirs = write_gguf(tmp_path / "disk" / "theirs.gguf")
    page = open_screen().local
    app.click(page.folders_button)
    dialog = app.dialog(FoldersDialog)
    app.click(dialog.browse_button)
    app.choose_path(theirs.parent)
    app.wait(lambda: names(page.table) == ["theirs"])
    words = dialog.explanation
    app.wait(lambda: words.height() >= words.heightForWidth(words.width()))
    app.click(dialog.accept_button)
    app.click(page.details.remove_button)
    asking = app.dialog(FormDialog)
    assert asking.accept_button.text() == "Forget"
    app.click(asking.accept_button)
    app.wait(lambda: not page.table.rows)
    assert theirs.exists()
    app.restart()
    page = open_screen().local
    app.click(page.folders_button)
    dialog = app.dialog(FoldersDialog)
    app.wait(dialog.recall_button.isVisible)
    app.click(dialog.recall_button)
    app.wait(lambda: names(page.table) == ["theirs"])
    app.click(dialog.drop_button)
    app.wait(lambda: not page.table.rows)


def test_a_model_is_quantized_used_and_trashed(
    app, folders, tiny_model, open_screen, click_cell, trash
):
    shutil.copy(tiny_model("spm"), folders.models / "tiny-F32.gguf")
    screen = open_screen()
    click_cell(screen.local.table, "tiny-F32")
    app.click(screen.local.details.quantize_button)
    app.click(app.dialog(QuantizeDialog).accept_button)
    [card] = screen.downloads.cards.values()
    assert card.isVisible() and not card.pause_button.isVisible()
    made = folders.models / "tiny-Q4_K_M.gguf"
    app.wait(lambda: app.preferences.current_model == made)
    app.click(screen.tabs.button(0))
    click_cell(screen.local.table, "tiny-Q4_K_M")
    app.click(screen.local.details.remove_button)
    asking = app.dialog(FormDialog)
    assert made.exists()
    app.click(asking.accept_button)
    app.wait(lambda: names(screen.local.table) == ["tiny-F32"])
    assert (trash / made.name).exists() and not app.models.loaded
    QTest.keyClick(screen.local.table, Qt.Key.Key_Return)
    app.wait(lambda: app.preferences.current_model == folders.models / "tiny-F32.gguf")
    assert not screen.isVisible()


def test_an_import_from_the_palette_can_be_cancelled_and_done(app, tmp_path, folders, monkeypatch):
    write_checkpoint(tmp_path / "small")

    def wait_for_cancel(stages, *_arguments):
        stages.watch.cancelled.wait()
        stages.watch.check()

    def begin():
        dialog = app.dialog(ImportDialog)
        app.click(dialog.browse_button)
        app.choose_path(tmp_path / "small")
        app.click(dialog.accept_button)
        return next(iter(app.window.library.screen.downloads.cards.values()))

    app.command("import safetensors")
    with monkeypatch.context() as patch:
        patch.setattr(Stages, "run", wait_for_cancel)
        card = begin()
        app.wait(lambda: list(folders.models.glob(".import-*")))
        app.click(card.cancel_button)
        app.wait(lambda: not list(folders.models.glob(".import-*")))
    assert not list(folders.models.glob("*.gguf"))
    app.click(app.window.library.screen.import_button)
    card = begin()
    app.wait(card.use_button.isVisible)
    assert card.job.result == folders.models / "small-Q8_0.gguf"


def test_loading_from_the_options_leaves_the_screen_for_the_chat(
    app, folders, open_screen, tiny_model
):
    shutil.copy(tiny_model("spm"), folders.models / "tiny.gguf")
    screen = open_screen()
    app.wait(lambda: names(screen.local.table) == ["tiny"])
    app.click(screen.local.details.options_button)
    app.click(app.dialog(OptionsDialog).accept_button)
    app.wait(lambda: app.tab)
    assert not screen.isVisible()
