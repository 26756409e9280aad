import csv
import json
import logging
import re
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

import pytest
from PySide6.QtCore import QEvent, QPoint, Qt
from PySide6.QtGui import QHelpEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QToolTip

from antiphon.cli.logs import logging_to
from antiphon.core.memory import Device, DeviceKind
from antiphon.core.model import LoadOptions, MemoryFamily, PoolShape
from antiphon.core.report import PoolSnapshot
from antiphon.core.sampling import Sampling
from antiphon.services.telemetry_history import Sample
from antiphon.services.telemetry_memory import MachineUse
from antiphon.ui.dashboard.board import table as columns
from antiphon.ui.dashboard.board.timeline import Timeline
from antiphon.ui.dashboard.pool_map import zoomed_cells
from antiphon.ui.figures import byte_size
from tests.support.api import Client
from tests.ui.dashboard.driving import HELD_AT, colors_in, hold_in_new_tabs

DOCUMENT = "The harbour closes in May. " * 12
FORMULA = "=SUM(A1) <b>{x}</b>"
LEFT = Qt.MouseButton.LeftButton


@pytest.fixture
def tiny_app(app, tiny_model, monkeypatch):
    monkeypatch.setattr("antiphon.engine.engine.IDLE_SAVE_S", 3600)
    app.preferences.update(prefill_ahead=False)
    return app.load(tiny_model("llama"), LoadOptions(pool_cells=1024, sequences=4))


@pytest.fixture
def two_tabs(tiny_app):
    """They are idle, and share a document."""
    app = tiny_app
    tabs = [app.tab, app.workspace.new_chat()]
    for tab, title, words in zip(tabs, (FORMULA, "Report"), (30, 120), strict=True):
        settings = replace(tab.chat.settings, system_prompt=DOCUMENT)
        tab.chat.set_settings(replace(settings, sampling=Sampling(max_tokens=3, temperature=0.0)))
        tab.chat.set_title(title)
        tab.send_text(f"{words} " + "and " * words)
        app.wait(lambda tab=tab: tab.chat.branch and not tab.busy)
    seen = app.telemetry.last_seen
    app.wait(lambda: all(tab.key in seen and not seen[tab.key].state for tab in tabs))
    return tabs


def open_board(app):
    app.click(app.window.dashboard.expand)
    QApplication.processEvents()
    return app.window.views.board


def column(board, number):
    table = board.sequences.table
    return [table.topLevelItem(row).text(number) for row in range(table.topLevelItemCount())]


def choose(board, title):
    table = board.sequences.table
    item = table.topLevelItem(column(board, columns.TITLE).index(title))
    QTest.mouseClick(table.viewport(), LEFT, pos=table.visualItemRect(item).center())
    return item


def hover(widget, at):
    QApplication.sendEvent(widget, QHelpEvent(QEvent.Type.ToolTip, at, widget.mapToGlobal(at)))
    return QToolTip.text()


def memory_lines(board):
    return {line.name: line.value for line in board.memory.view.lines}


def test_the_map_explains_its_cells_and_leads_to_their_tab(app, two_tabs):
    board, [pool] = open_board(app), app.telemetry.pools.values()
    pool_map, shared = board.pools.cards[0].map, pool.sequences[0].shared_cells
    assert app.window.size().toTuple() == (1280, 720)
    assert app.window.rect().contains(board.mapTo(app.window, board.rect().bottomRight()))
    told = hover(pool_map, QPoint(3, 30))
    assert f"{shared} cells" in told and "Report · Idle" in told and "&lt;b&gt;{x}" in told
    free = hover(pool_map, QPoint(pool_map.width() - 20, 30))
    assert f"{1024 - pool.used_cells} free cells" in free
    assert "prefilled" in hover(board.steps.strip, QPoint(2, 20))
    table = board.sequences.table
    assert table.columnWidth(columns.TITLE) > 2 * table.columnWidth(columns.STATE)
    assert board.totals.spared.value.text() == str(shared)
    assert f"‘Report’ shares {shared} cells with ‘{FORMULA}’" in board.events.view.toPlainText()
    assert board.plots.plots[2].latest == f"{pool.used_cells / 1024:.0%}"
    assert board.plots.plots[5].top_of_scale >= 0.1
    middle = (shared + pool.sequences[0].own_cells / 2) / 1024
    QTest.mouseClick(pool_map, LEFT, pos=QPoint(round(middle * pool_map.width()), 45))
    assert app.tab is two_tabs[0] and app.tab.isVisible() and not board.isVisible()


def test_rows_sort_by_value_and_can_be_kept_warm_and_evicted(app, two_tabs):
    board = open_board(app)
    header, pool_map = board.sequences.table.header(), board.pools.cards[0].map
    for order in ([FORMULA, "Report"], ["Report", FORMULA]):
        at = QPoint(header.sectionViewportPosition(columns.OWN) + 20, 8)
        QTest.mouseClick(header.viewport(), LEFT, pos=at)
        assert column(board, columns.TITLE) == order
    assert not board.sequences.evict.isEnabled()
    item, idle_look = choose(board, "Report"), pool_map.grab().toImage()
    assert not board.sequences.stop.isEnabled()
    app.click(board.sequences.keep_warm)
    app.wait(lambda: item.text(columns.STATE) == "Kept warm")
    assert pool_map.grab().toImage() != idle_look
    two_tabs[1].chat.save()
    assert app.run(app.archive.load(two_tabs[1].key)).chat.keep_warm
    first_token = item.text(columns.FIRST_TOKEN)
    app.click(board.sequences.evict)
    app.wait(lambda: column(board, columns.PLACE) == ["pool", "disk"])
    assert column(board, columns.ID) == ["0", "—"]
    assert column(board, columns.SHARED) == ["0", "0"]
    assert column(board, columns.FIRST_TOKEN)[1] == first_token
    events = board.events.view.toPlainText()
    assert events.index("Evicted ‘Report’ to disk") < events.index("‘Report’ shares")
    app.press("Esc")
    assert app.tab.isVisible() and app.tab.isAncestorOf(QApplication.focusWidget())


def test_a_running_reply_is_drawn_in_its_colour_and_can_be_stopped(app, gate, model_q8):
    app.preferences.update(prefill_ahead=False)
    [tab] = hold_in_new_tabs(app.load(model_q8), gate, "Go on")
    app.wait(lambda: app.telemetry.totals.generated_tokens == HELD_AT)
    app.press("Ctrl+Shift+D")
    board = app.window.views.board
    app.wait(lambda: column(board, columns.STATE) == ["Writing", "Idle"])
    assert column(board, columns.PLACE) == ["pool", "nowhere"]
    assert app.theme.tab_color(tab.color_index).name() in colors_in(board.steps.strip)
    assert memory_lines(board)["Weights"] in ("136 MB", "137 MB")  # 134.5 M at 8.5 bits.
    choose(board, "Go on")
    assert not board.sequences.evict.isEnabled()
    app.click(board.sequences.stop)
    app.wait(lambda: not tab.busy and column(board, columns.STATE) == ["Idle", "Idle"])
    assert board.totals.speed.value.text() == "0"
    assert board.totals.speed.detail.text() == f"{HELD_AT} generated"


def test_each_loaded_model_has_its_map(tiny_app, tiny_model):
    app = tiny_app
    app.run(app.models.load(tiny_model("mamba"), LoadOptions()))
    app.wait(lambda: len(app.telemetry.pools) == 2)
    board = open_board(app)
    cells, state = (card.summary.text() for card in board.pools.cards)
    assert cells == "0 of 1,024 cells · 0 of 4 IDs" and "no cells" in state
    assert memory_lines(board)["Recurrent state"] != "—"
    assert [card.legend.isVisible() for card in board.pools.cards] == [False, True]
    assert not board.sequences.table.isColumnHidden(columns.MODEL)
    app.run(app.models.unload(tiny_model("mamba")))
    app.wait(lambda: len(board.pools.cards) == 1)
    assert not board.pools.cards[0].map.zoom_note
    app.load(tiny_model("llama"), LoadOptions(pool_cells=4096))
    app.wait(lambda: "3,072 more free cells" in board.pools.cards[0].map.zoom_note)


def test_an_api_request_is_drawn_round_and_its_window_is_counted(app, tiny_model):
    app.preferences.update(prefill_ahead=False)
    app.load(model := tiny_model("gemma3"), LoadOptions(pool_cells=256))
    app.api.update(enabled=True, port=0)
    client, board = Client(app.wait(lambda: app.api.port), app.api.key), open_board(app)
    assert memory_lines(board)["Window KV in use"].startswith("0 bytes of ")
    with ThreadPoolExecutor() as threads:
        body = {"prompt": " and" * 20, "max_tokens": 1}
        app.wait(threads.submit(client.json, "/generate", body).done)
    app.wait(lambda: column(board, columns.OWN)[0] == "20")
    assert re.fullmatch(r"API request \w{4}", column(board, columns.TITLE)[0])
    used = app.telemetry.pools[model].used_window_bytes
    assert used == pytest.approx(20 * 640, rel=0.06)  # Five layers of 128 bytes a cell.
    assert memory_lines(board)["Window KV in use"].startswith(f"{byte_size(used)} of ")
    drawn = board.pools.cards[0].map.grab().toImage()
    assert drawn.pixelColor(11, 32) == drawn.pixelColor(10, 31) != drawn.pixelColor(15, 36)


@pytest.mark.parametrize(
    ("used", "drawn"), [(0, 1024), (511, 1024), (512, 2048), (3000, 8192), (9000, 16_384)]
)
def test_a_zoomed_map_is_never_over_half_full(used, drawn):
    shape = PoolShape(MemoryFamily.PLAIN, 16_384, 2, 64, 256, 1)
    assert zoomed_cells(PoolSnapshot(Path(), shape, used, (), ())) == drawn


def test_a_long_rest_does_not_squeeze_the_plots():
    times = ((0, 4), (104, 107), (107, 108))
    timeline = Timeline([Sample(*span, 0, 0, None, None, None, {}, 0, 0) for span in times])
    assert timeline.edges == [0, 0.6, 0.9, 1]
    assert [timeline.number_at(place) for place in (-0.1, 0.5, 0.7, 1)] == [0, 0, 1, 2]


def test_what_a_device_does_not_report_shows_as_unknown(app):
    board = open_board(app)
    app.wait(lambda: " of " in memory_lines(board)["System RAM"])
    assert memory_lines(board)["VRAM and GPU use"] == "unknown"
    gpus = (
        Device("CUDA0", "", "CUDA", DeviceKind.GPU, 2 << 30, 8 << 30, 0.4),
        Device("Vulkan1", "", "Vulkan", DeviceKind.GPU, None, None),
    )
    board.memory.show_memory(app.telemetry, MachineUse(2, 1, gpus))
    assert list(memory_lines(board).values())[-4:] == ["6.0 GB of 8.0 GB", "40%", *["unknown"] * 2]


def test_the_log_is_followed_and_has_the_lines_of_llama_cpp(app, folders, tiny_model, caplog):
    board = open_board(app)
    caplog.set_level(logging.NOTSET, "llama.cpp")  # So that it is put back afterwards.
    with logging_to(folders.log_file):
        app.click(board.events.log_button)
        app.run(app.models.load(tiny_model("llama"), LoadOptions(pool_cells=1024)))
        app.wait(lambda: "llama.cpp: llama_kv_cache: size" in board.log.view.toPlainText())
        for _ in range(1100):  # Enough to rotate the file.
            logging.getLogger("antiphon").info("x" * 1000)
        logging.getLogger("antiphon").info("The end")
        app.wait(lambda: board.log.view.toPlainText().endswith("The end"))
    assert board.events.isVisible() and len(board.log.view.toPlainText()) <= 64 << 10


def test_exports_hold_the_figures_and_keep_a_title_as_text(app, two_tabs, tmp_path):
    board, [pool] = open_board(app), app.telemetry.pools.values()
    for name in ("out.csv", "out.json", "out.txt"):
        app.click(board.export)
        app.choose_path(tmp_path / name)
        app.wait(lambda name=name: name in board.notice.text())
    assert "End it with one of these: .csv, .json" in board.notice.text()
    tables = json.loads((tmp_path / "out.json").read_bytes())
    figures = {figure["name"]: figure["value"] for figure in tables["figures"]}
    assert figures["kv_cells_used"] == pool.used_cells
    assert figures["prefilled_tokens"] == sum(row["prefill_tokens"] for row in tables["steps"])
    assert figures["prefilled_tokens"] + figures["reused_tokens"] == figures["prompt_tokens"]
    assert [row["title"] for row in tables["sequences"]] == [FORMULA, "Report"]
    with (tmp_path / "out.csv").open(encoding="utf-8-sig", newline="") as file:
        cells = [cell for row in csv.reader(file) for cell in row]
    assert f"'{FORMULA}" in cells and not any(cell.startswith("=") for cell in cells)
    assert set(tables) <= set(cells)
