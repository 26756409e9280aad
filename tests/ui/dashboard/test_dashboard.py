from dataclasses import replace

from hypothesis import given
from hypothesis import strategies as st

from antiphon.core.model import LoadOptions
from antiphon.core.report import CellGroup
from antiphon.ui.dashboard.pool_map import squares_for
from antiphon.ui.dashboard.words import step_text
from tests.ui.chat.driving import choose
from tests.ui.dashboard.driving import colors_in, hold_in_new_tabs, write_until_timed


def test_it_shows_tabs_that_share_steps_and_cells_and_one_that_waits(app, gate, model_q8):
    app.preferences.update(prefill_ahead=False)
    app.load(model_q8, LoadOptions(pool_cells=4096, sequences=2))
    dashboard = app.window.dashboard
    one, two, three = hold_in_new_tabs(app, gate, "First", "Second", "Third")
    write_until_timed(app, gate, replies=2)

    def row(tab):
        return next((row for row in dashboard.sequences.rows if row.key == tab.key), None)

    app.wait(lambda: all(row(tab) and "tok/s" in row(tab).detail for tab in (one, two)))
    app.wait(lambda: dashboard.speed.text() == f"{app.telemetry.speed:,.0f}")
    app.wait(lambda: dashboard.step_summary.text() == step_text(app.telemetry.steps[-1]))
    app.wait(lambda: row(three) and row(three).detail == "Waiting for a sequence ID")
    assert {row(one).trailing, row(two).trailing} == {"#0", "#1"}
    assert "shared" in row(one).detail
    assert dashboard.sequence_use.text() == "2 of 2 IDs"
    assert dashboard.step_summary.text().startswith("batch of 2")
    assert "of 90 MB" in dashboard.pool_bytes.text()  # 23,040 bytes a cell
    own = {app.theme.tab_color(tab.color_index).name() for tab in (one, two)}
    assert colors_in(dashboard.pool_map) >= own | {app.theme.colors.muted}
    assert colors_in(dashboard.strip) >= own
    app.click_row(dashboard.sequences, "First")
    assert app.tab is one
    app.chats.stop_all()
    app.wait(lambda: dashboard.speed.text() == "0" and row(one).detail.startswith("Idle"))
    app.choice.unload(model_q8)
    app.wait(lambda: dashboard.pool_bytes.text() == "No model is loaded.")


def test_a_hidden_dashboard_does_no_work_and_catches_up_when_shown(app, gate, tiny_model):
    dashboard = app.load(tiny_model("llama")).window.dashboard
    app.press("Ctrl+D")
    hold_in_new_tabs(app, gate, "Hello")
    write_until_timed(app, gate, replies=1)
    assert not dashboard.step_summary.text()
    app.press("Ctrl+D")
    assert dashboard.step_summary.text().startswith("batch of 1")
    assert dashboard.speed.text() == f"{app.telemetry.speed:,.0f}"


def test_the_column_shows_the_pool_at_work_until_one_is_picked(app, gate, tiny_model):
    app.preferences.update(prefill_ahead=False)
    chat, dashboard = app.load(tiny_model("mamba")).tab.chat, app.window.dashboard
    chat.set_settings(replace(chat.settings, model_path=tiny_model("mamba")))
    app.load(tiny_model("llama"), LoadOptions(pool_cells=1024))
    app.wait(lambda: dashboard.pool_choice.count() == 2)
    assert dashboard.pool_choice.currentText() == "tiny-mamba" and not dashboard.pool_use.text()
    hold_in_new_tabs(app, gate, "Hello")
    app.wait(lambda: dashboard.pool_use.text().endswith("of 1,024 cells"))
    choose(app, dashboard.pool_choice, "tiny-mamba")
    assert dashboard.pool_bytes.text() == "This model needs no cells."


def test_a_strip_stands_in_for_the_closed_dashboard(app, gate, tiny_model):
    app.load(tiny_model("llama"), LoadOptions(pool_cells=1024))
    strip = app.window.views.strip
    assert not strip.isVisible()
    app.press("Ctrl+D")
    hold_in_new_tabs(app, gate, "Hello")
    app.wait(lambda: "of 1,024 cells  ·  1 running, 0 waiting" in strip.summary.text())
    app.restart()
    strip = app.window.views.strip
    assert strip.summary.text() == "No model is loaded."
    app.click(strip.reopen)
    assert app.window.dashboard.isVisible() and not strip.isVisible()


@given(st.lists(st.integers(1, 400), max_size=20), st.integers(0, 4000))
def test_the_pool_map_shows_every_group_once_and_in_proportion(sizes, free):
    groups = [CellGroup(frozenset({f"tab {n}"}), cells) for n, cells in enumerate(sizes)]
    cells = sum(sizes) + free + 1
    squares = squares_for(groups, cells, 200)
    assert set(squares) == set(groups)
    assert len(squares) <= 200
    assert abs(len(squares) - sum(sizes) / cells * 200) <= len(groups)
