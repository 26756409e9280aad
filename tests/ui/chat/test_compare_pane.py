from dataclasses import replace
from pathlib import Path

import pytest
from PySide6.QtGui import QKeySequence

from antiphon.core.chat import ChatSettings
from antiphon.core.sampling import Sampling
from antiphon.ui.chat.chat_pane import ChatPane
from antiphon.ui.chat.differences import differences
from antiphon.ui.rows import RowList
from tests.ui.chat.driving import ENDLESS, ask, on_message, overtype, sample, send, settle, texts


@pytest.fixture
def compare(ready):
    tab = ready.workspace.show_tab(ready.workspace.factory.new_comparison())
    for chat in tab.members:
        sample(chat)
    return tab


def labels(tab):
    return [column.difference.text() for column in tab.columns]


def test_one_message_goes_to_every_pane_and_the_best_goes_on(ready, compare):
    ready.click(compare.add_button)
    ready.click(compare.columns[2].settings_button)
    overtype(ready, compare.frame.panel.sampling.fields["max_tokens"], "2")
    ready.press("Esc")
    assert labels(compare) == ["Token limit 6", "Token limit 6", "Token limit 2"]

    ask(ready, "Tell a story.")
    replies = [chat.branch[-1] for chat in compare.members]
    assert [len(message.reply.tokens) for message in replies] == [6, 6, 2]
    assert sum(message.reply.stats.reused_tokens > 20 for message in replies) >= 2

    key = compare.key
    ready.type("Go on.")
    ready.click(compare.columns[2].keep_button)
    assert isinstance(ready.tab, ChatPane) and key not in ready.workspace.docks
    ready.press("Return")
    assert texts(settle(ready))[:3] == ["Tell a story.", replies[2].text, "Go on."]
    assert (
        ready.tab.chat.branch[-1].reply.stats.reused_tokens >= replies[2].reply.stats.prompt_tokens
    )

    again = ready.run(ready.restart().workspace.open(key))
    assert again.title == "Tell a story."
    assert [column.chat.branch[-1] for column in again.columns] == replies


def test_the_dashboard_tells_the_panes_apart(ready, compare):
    ask(ready, "Hello")
    [rows] = ready.window.dashboard.findChildren(RowList)
    ready.wait(lambda: {"A · Hello", "B · Hello"} <= {row.title for row in rows.rows})


def test_panes_can_differ_in_model(ready, compare, tiny_model):
    second = compare.members[1]
    second.set_settings(replace(second.settings, model_path=tiny_model("llama")))
    ask(ready, "Hello")
    assert len({chat.branch[-1].reply.model_name for chat in compare.members}) == 2
    assert labels(compare)[1] == tiny_model("llama").stem


def test_one_refusal_holds_back_all_and_its_pane_says_why(ready, compare):
    sample(compare.members[1], grammar="root ::= (")
    send(ready, "Hello")
    settle(ready)
    assert [chat.branch for chat in compare.members] == [(), ()]
    assert [column.view.notice.isVisible() for column in compare.columns] == [False, True]
    assert compare.composer.editor.toPlainText() == "Hello"


def test_stop_continue_and_regenerate_act_on_every_pane(ready, gate, compare):
    gate.hold()
    for chat in compare.members:
        sample(chat, **ENDLESS)
    send(ready, "Sing")
    ready.wait(lambda: all(chat.branch and chat.branch[-1].text for chat in compare.members))
    ready.press("Esc")
    settle(ready)
    gate.release()
    stopped = [chat.branch[-1] for chat in compare.members]
    for chat in compare.members:
        sample(chat, grammar=ENDLESS["grammar"])
    ready.press("Ctrl+Shift+R")
    settle(ready)
    for chat, before in zip(compare.members, stopped, strict=True):
        assert len(chat.tree[before.id].text) > len(before.text)
    ready.press("Ctrl+R")
    settle(ready)
    assert [len(chat.tree.versions_of(chat.tree.leaf_id)) for chat in compare.members] == [2, 2]


def test_there_are_two_to_eight_panes_and_a_removed_one_is_not_lost(ready, compare):
    ask(ready, "Hello")
    assert not compare.columns[0].remove_button.isVisible()
    while compare.add_button.isEnabled():
        ready.click(compare.add_button)
    assert [len(chat.branch) for chat in compare.members] == [2] * 8

    first = compare.chat
    ready.type("unsent")
    ready.click(compare.columns[0].remove_button)
    assert len(compare.columns) == 7 and compare.composer.editor.toPlainText() == "unsent"
    alone = [row.id for row in ready.run(ready.archive.summaries()) if row.group_id is None]
    assert alone == [first.id]


@pytest.mark.parametrize(
    ("changes", "expected"),
    [
        ({}, ["Random seed"] * 2),
        ({"system_prompt": "Be\nbrief."}, ["Model defaults", "“Be brief.”"]),
        ({"sampling": Sampling(seed=4_000_000_000)}, ["Model defaults", "Seed 4000000000"]),
        ({"preset_name": "Terse", "system_prompt": "Be brief."}, ["Model defaults", "Terse"]),
        ({"model_path": Path("b.gguf"), "thinking": False}, ["a", "b · Thinking: off"]),
        ({"model_path": Path("a.gguf")}, ["Random seed"] * 2),
    ],
)
def test_each_pane_says_how_it_differs(qapp, changes, expected):
    assert differences([ChatSettings(), ChatSettings(**changes)], Path("a.gguf")) == expected


def test_an_unsent_edit_in_any_pane_comes_back_in_the_composer(ready, compare):
    ask(ready, "Hello")
    on_message(ready, 1, "E", compare.columns[1].view)
    ready.type(" there")
    assert ready.restart().tab.composer.editor.toPlainText() == "Hello there"


def test_panes_differ_in_colour_and_so_do_the_tabs_beside_them(app):
    factory = app.workspace.factory
    chats = [factory.new_chat() for _ in range(4)]
    for closed in chats[1::2]:
        factory.close(closed)
    compare = factory.new_comparison()
    for _ in range(6):
        compare.group.add_pane()
    tabs = [*chats[::2], compare, factory.new_questions(), factory.new_chat()]
    for coloured in (compare.members, tabs):
        names = {app.theme.tab_color(each.color_index).name() for each in coloured}
        assert len(names) == len(coloured)


def test_find_steps_within_a_pane(ready, compare):
    sample(compare.chat, grammar='root ::= "ok"')
    ask(ready, "zzq zzq zzq")
    bar = compare.columns[0].view.transcript.find_bar
    ready.press("Ctrl+F")
    ready.type("zzq")
    ready.wait(lambda: bar.count.text() == "3 / 3")
    ready.press(QKeySequence(QKeySequence.StandardKey.FindPrevious).toString())
    ready.wait(lambda: bar.count.text() == "2 / 3")
