import pytest
from PySide6.QtGui import QDesktopServices

from antiphon.library.orders import unfinished
from antiphon.ui.library.token_dialog import TokenDialog


@pytest.fixture
def app(gguf_hub, unstarted_app):
    return unstarted_app.start()


@pytest.fixture
def look_for(app, open_screen):
    def submit(text):
        page = open_screen(1).discover
        page.search.clear()
        app.type(text)
        app.press("Return")
        return page

    return submit


def column(table, number):
    return [row.cells[number].text for row in table.rows]


def cards(app):
    return list(app.window.library.screen.downloads.cards.values())


def test_the_hub_is_asked_nothing_until_a_search(app, gguf_hub, open_screen, look_for, folders):
    assert "Quick demo" in open_screen(1).discover.results.rows[0].detail
    app.wait(lambda: app.library.local.is_read)
    assert not gguf_hub.requests
    page = look_for("GGUF")
    app.wait(page.panel.table.isVisible)
    assert column(page.panel.table, 0) == ["Q4_K_M", "Q8_0"]
    assert column(page.panel.table, 4) == ["", "Recommended"]
    assert page.results.rows[0].detail == "owner · 12,345 downloads · 6 likes"
    app.click_row(page.results, "large-GGUF")
    app.wait(lambda: page.panel.name.text() == "other/large-GGUF")
    app.click(page.panel.download_button)
    app.wait(lambda: column(page.panel.table, 4) == ["", "Downloaded"])
    assert (folders.models / "other/large-GGUF/small-Q8_0.gguf").exists()
    assert page.panel.download_button.text() == "Use this model"
    app.click(page.panel.download_button)
    assert not page.isVisible()


def test_a_pasted_address_selects_its_file_and_errors_show_in_place(
    app, gguf_hub, look_for, monkeypatch
):
    opened = []
    monkeypatch.setattr(QDesktopServices, "openUrl", lambda url: opened.append(url.toString()))
    page = look_for("https://huggingface.co/owner/small/blob/main/small-Q4_K_M.gguf")
    app.wait(page.panel.table.isVisible)
    assert page.panel.table.current_key().quant == "Q4_K_M"
    assert page.panel.facts.text() == "Licence: mit"
    app.click(page.panel.page_button)
    assert opened == [f"{gguf_hub.url}/owner/small"]
    look_for("nothing")
    app.wait(lambda: page.panel.message.text().startswith("Try fewer words"))
    gguf_hub.refusal = (429, "")
    look_for("small")
    app.wait(lambda: page.notice.isVisible() and "limiting" in page.notice.text())


def test_downloads_wait_pause_and_go_on_after_a_restart(
    app, gguf_hub, look_for, open_screen, click_cell, folders, monkeypatch
):
    monkeypatch.setattr("antiphon.library.hub.meter._SPEED_SAMPLES", 2)
    gguf_hub.stall_weights = True
    panel = look_for("owner/small").panel
    app.wait(panel.table.isVisible)
    for quant in ("Q8_0", "Q4_K_M"):
        click_cell(panel.table, quant)
        app.click(panel.download_button)
    screen = open_screen(2)
    first, second = cards(app)
    app.wait(lambda: first.status.text() == "195 kB of 391 kB · Waiting for the server…")
    assert (second.status.text(), screen.tabs.button(2).text()) == (
        "Waiting its turn",
        "Downloads (2)",
    )
    app.click(first.pause_button)
    app.wait(lambda: second.status.text().startswith("98 kB of"))
    assert column(panel.table, 4) == ["Downloading · 50%", "Paused"]
    app.quit()
    gguf_hub.stall_weights, gguf_hub.offsets = False, []
    app.start()
    app.wait(lambda: (folders.models / "owner/small/small-Q4_K_M.gguf").exists())
    open_screen(2)
    first, second = cards(app)
    assert first.status.text() == "Paused · 195 kB so far"
    app.click(first.resume_button)
    app.wait(first.use_button.isVisible)
    assert len(gguf_hub.offsets) == 2 and all(gguf_hub.offsets)


def test_a_failed_download_is_tried_again_and_cancelled(
    app, gguf_hub, look_for, open_screen, folders
):
    gguf_hub.faults = ["drop", "busy", "busy", "stall"]
    app.workspace.new_chat()
    panel = look_for("owner/small").panel
    app.wait(panel.table.isVisible)
    app.click(panel.download_button)
    app.wait(lambda: "503" in panel.note.text())
    open_screen(2)
    [card] = cards(app)
    assert "503" in card.status.text() and "503" in app.window.library.notice.text()
    app.click(card.resume_button)
    assert app.window.library.notice.isHidden()
    app.wait(gguf_hub.stalled.is_set)
    app.click(card.cancel_button)
    app.wait(lambda: gguf_hub.hung_up.is_set() and not unfinished(folders.models))
    assert not cards(app) and not list(folders.models.rglob("*.part"))


def test_the_token_is_saved_used_and_removed(app, gguf_hub, memory_keyring, open_screen, look_for):
    page = open_screen(1).discover
    app.click(page.token_button)
    dialog = app.dialog(TokenDialog)
    app.type("hf_secret")
    app.click(dialog.accept_button)
    app.wait(lambda: not page.findChildren(TokenDialog))
    assert list(memory_keyring.values()) == ["hf_secret"]
    look_for("small")
    assert app.wait(lambda: gguf_hub.requests)[0][1]["Authorization"] == "Bearer hf_secret"
    app.click(page.token_button)
    app.click(app.dialog(TokenDialog).remove_button)
    app.wait(lambda: not memory_keyring)


def test_a_computer_without_a_keyring_says_what_to_do(app, open_screen):
    app.click(open_screen(1).discover.token_button)
    dialog = app.dialog(TokenDialog)
    app.type("hf_secret")
    app.click(dialog.accept_button)
    app.wait(lambda: "HF_TOKEN" in dialog.notice.text())
    app.wait(lambda: dialog.height() >= dialog.column.totalMinimumHeightForWidth(dialog.width()))
