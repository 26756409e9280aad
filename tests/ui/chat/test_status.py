import re

from antiphon.core.model import LoadOptions
from tests.ui.chat.driving import ask, choose_from_menu, sample, saved, send, settle, start_endless


def sequence_of(app, chat):
    """Gives a function that gives the engine's latest word on this chat."""
    seen = []
    app.engine.reported.connect(
        lambda report: seen.extend(
            each for pool in report.pools for each in pool.sequences if each.owner == chat.id
        )
    )
    return lambda: seen[-1] if seen else None


def test_a_tab_says_why_it_waits_and_can_be_stopped_there(app, gate, model_q8):
    app.load(model_q8, LoadOptions(sequences=1))
    singing = start_endless(app, gate)
    app.press("Ctrl+N")
    send(app, "Hello")
    status = app.tab.view.status
    app.wait(lambda: status.isVisible() and "sequence ID" in status.label.text())

    app.press("Esc")
    settle(app)
    assert not status.isVisible()
    assert singing.busy


def test_prefill_shows_its_progress_and_the_time_left(ready, gate):
    gate.hold_prompts(200)
    status = ready.tab.view.status
    ready.tab.send_text(" ".join(f"n{number}" for number in range(100)))
    words = r"Reading 200 of (\d+) tokens · \d+\s(s|min)\sleft"
    said = ready.wait(lambda: status.isVisible() and re.fullmatch(words, status.label.text()))
    assert status.bar.value() == round(200 / int(said[1]) * status.bar.maximum())


def test_the_meter_counts_the_draft_as_it_will_be_sent(ready):
    meter = ready.tab.frame.meter
    empty = ready.wait(lambda: meter.tokens)
    ready.type("one two three four five six")
    typed = ready.wait(lambda: meter.tokens > empty and meter.tokens)
    assert f"{typed} of 1,024 tokens" in meter.accessibleDescription()
    ready.press("Return")
    assert settle(ready)[-1].reply.stats.prompt_tokens == typed


def test_the_focused_draft_is_prefilled_before_it_is_sent(ready):
    sequence = sequence_of(ready, ready.tab.chat)
    ready.type("Tell me about the sea. " * 10)
    ready.wait(lambda: sequence() and sequence().own_cells > 70)
    ready.press("Return")
    assert settle(ready)[-1].reply.stats.reused_tokens > 70


def test_keep_warm_reaches_the_engine_also_after_a_restart(ready):
    choose_from_menu(ready, "Keep warm")
    assert ready.tab.composer.caption.text() == "Kept warm"
    ready.restart()
    chat = ready.tab.chat
    sequence = sequence_of(ready, chat)
    ask(ready, "Hello")
    assert ready.wait(sequence).keep_warm and saved(ready, chat).chat.keep_warm


def test_turns_that_no_longer_fit_are_marked(app, model_q8):
    app.load(model_q8, LoadOptions(pool_cells=256))
    sample(app.tab.chat, max_tokens=2)
    for word in ("red ", "green ", "blue "):
        app.tab.send_text(word * 90)
        last = settle(app)[-1]
    assert last.reply.dropped_messages >= 2
    app.wait(lambda: "no longer sees" in app.tab.view.transcript.shown_text())


def test_a_reply_that_is_paused_for_room_says_so(app, gate, model_q8):
    app.load(model_q8, LoadOptions(pool_cells=256))
    start_endless(app, gate)
    app.press("Ctrl+N")
    start_endless(app, gate)
    # Either fits in the pool at this length, but not both.
    gate.hold(150)
    app.wait(lambda: app.tab.view.status.label.text().startswith("Paused"))
