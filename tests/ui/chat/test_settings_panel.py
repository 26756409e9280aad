from dataclasses import fields

import pytest

from antiphon.core.chat import ChatSettings, StopReason
from antiphon.core.model import LoadOptions
from antiphon.core.sampling import SAMPLING_RANGES, Sampling
from antiphon.ui.chat.fields import Choice
from antiphon.ui.chat.sampling_words import sampling_words
from tests.support.models import write_tiny_model
from tests.ui.chat.driving import ask, choose, overtype, sample, send, settle


def open_panel(app):
    app.press("Ctrl+I")
    return app.tab.frame.panel


@pytest.fixture
def panel(app):
    app.press("Ctrl+N")
    return open_panel(app)


def test_every_sampling_setting_can_be_typed_and_survives_a_restart(app, panel):
    assert sampling_words().keys() == {field.name for field in fields(Sampling)}
    highest = {name: high for name, (_low, high) in SAMPLING_RANGES.items()}
    app.type("Be brief.")
    for name, value in highest.items():
        overtype(app, panel.sampling.fields[name], str(value))
    overtype(app, panel.output.stop_field, r"\nUser:")
    choose(app, panel.output.format_box, "JSON that follows a schema")
    overtype(app, panel.output.rules["json_schema"], "{}")

    app.restart()
    sampling = Sampling(**highest, stop=("\nUser:",), json_schema="{}")
    assert app.tab.chat.settings == ChatSettings("Be brief.", sampling)
    again = open_panel(app)
    assert again.sampling.fields["seed"].text() == "4294967294"
    assert again.output.stop_field.toPlainText() == r"\nUser:"
    assert again.output.rules["json_schema"].isVisible()


@pytest.mark.parametrize(("typed", "value"), [("0,5", 0.5), ("15", None), ("nan", None)])
def test_a_bad_number_is_answered_with_its_range(app, panel, typed, value):
    overtype(app, panel.sampling.fields["temperature"], typed)
    error = panel.sampling.errors["temperature"]
    assert app.tab.chat.settings.sampling.temperature == value
    assert error.isVisible() == (value is None) and "0 to 5" in error.text()


def test_the_settings_steer_the_reply(ready):
    panel = open_panel(ready)
    choose(ready, panel.output.format_box, "Text that follows a grammar")
    overtype(ready, panel.output.rules["grammar"], 'root ::= "one;two"')
    overtype(ready, panel.output.stop_field, ";")
    ready.press("Esc")
    answer = ask(ready, "Hello")
    assert (answer.text, answer.reply.stop_reason) == ("one", StopReason.STOP_STRING)


def test_a_broken_grammar_leads_back_to_its_field(ready):
    sample(ready.tab.chat, grammar="root ::= (")
    send(ready, "Hello")
    assert settle(ready) == ()
    ready.click(ready.tab.view.notice.button)
    assert ready.tab.frame.panel.output.rules["grammar"].hasFocus()


def test_a_tab_can_have_a_model_of_its_own_with_its_defaults(ready, model_q8, tmp_path):
    other = write_tiny_model(tmp_path / "other.gguf", metadata={"general.sampling.temp": 0.25})
    panel = open_panel(ready)
    assert panel.sampling.fields["temperature"].placeholderText() == "0.8"
    ready.click(panel.browse_button)
    ready.choose_path(other)
    ready.press("Ctrl+L")
    assert ask(ready, "Hello").reply.model_name == "Tiny llama"
    assert panel.sampling.fields["temperature"].placeholderText() == "0.25"
    assert ready.preferences.current_model == model_q8


def test_the_thinking_switch_is_there_when_the_template_has_one(ready, model_q8):
    panel = open_panel(ready)
    assert not panel.thinking_box.isVisible() and not ready.tab.thinking_button.isVisible()
    template = (
        "{% for m in messages %}{{ m.content }}\n{% endfor %}"
        "{% if enable_thinking %}<think>{% endif %}"
    )
    ready.load(model_q8, LoadOptions(chat_template=template))
    for caption, thinks in (("Thinking: on", True), ("Thinking: off", False)):
        choose(ready, panel.thinking_box, caption)
        assert ready.tab.composer.caption.text() == caption
        ready.press("Ctrl+L")
        assert ask(ready, "Hello").reply.starts_in_reasoning == thinks
    ready.click(ready.tab.thinking_button)
    ready.pick("Thinking: on")
    assert ready.tab.chat.settings.thinking and panel.thinking_box.currentText() == "Thinking: on"


def test_a_preset_is_saved_applied_elsewhere_and_deleted_with_undo(app, panel):
    app.type("Talk like a pirate.")
    app.click(panel.presets.save_button)
    app.type("Pirate")
    app.press("Return")
    app.wait(lambda: panel.presets.box.currentText() == "Pirate")

    app.press("Ctrl+N")
    other = open_panel(app)
    app.type("Mine")
    choose(app, other.presets.box, "Pirate")
    assert other.system_prompt.toPlainText() == "Talk like a pirate."
    assert app.tab.composer.caption.text() == "Pirate"

    app.click(other.presets.delete_button)
    assert app.run(app.archive.presets()) == []
    app.click(other.presets.notice.button)
    assert [preset.name for preset in app.run(app.archive.presets())] == ["Pirate"]


def test_settings_replaced_by_a_slip_come_back(app, panel):
    app.type("A prompt that took an hour.")
    choose(app, panel.presets.box, "Model defaults")
    assert panel.system_prompt.toPlainText() == ""
    app.click(panel.presets.notice.button)
    assert panel.system_prompt.toPlainText() == "A prompt that took an hour."


def test_long_names_that_differ_only_at_the_end_look_different(qtbot):
    box, looks = Choice("Model"), []
    qtbot.addWidget(box)
    box.setFixedWidth(200)
    for quant in "Q4_0", "Q8_0":
        box.offer([("A-very-long-name-" * 5 + quant, quant)], quant)
        looks.append(box.grab().toImage())
    assert looks[0] != looks[1]
