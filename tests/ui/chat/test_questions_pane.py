import csv

import pytest

from antiphon.core.questions import MAX_QUESTIONS
from tests.ui.chat.driving import ENDLESS, ask, attach, sample, settle, texts


@pytest.fixture
def questions(ready, report):
    tab = ready.workspace.show_tab(ready.workspace.factory.new_questions())
    sample(tab.chat)
    attach(ready, report)
    return tab


def ask_all(app, lines):
    app.tab.composer.editor.setPlainText("\n".join(lines))
    app.press("Ctrl+Return")


def listed(app, tab, count):
    app.wait(lambda: tab.board.tally.text() == f"{count} of {count} answered")
    return [(answer.question, answer.text) for answer in tab.board.list.answers]


def test_answers_stream_into_a_list_that_exports_and_reopens(ready, questions, tmp_path):
    for line in ("Who is the captain?", "", "When does it leave?"):
        ready.type(line)
        ready.press("Return")
    assert not questions.busy
    ready.click(questions.composer.send_button)
    rows = listed(ready, questions, 2)
    assert [question for question, _ in rows] == ["Who is the captain?", "When does it leave?"]
    assert all(answer for _, answer in rows)
    draft = questions.chat.draft
    assert (questions.title, draft.text, len(draft.attachments)) == ("report.txt", "", 1)

    ready.click(questions.board.export_button)
    ready.choose_path(tmp_path / "answers.csv")
    ready.wait(lambda: "answers.csv" in questions.composer.notice.text())
    with (tmp_path / "answers.csv").open(encoding="utf-8-sig", newline="") as table:
        assert list(map(tuple, csv.reader(table)))[1:] == rows

    assert listed(ready, ready.restart().tab, 2) == rows


def test_an_answer_opens_as_a_tab_that_outlives_the_list(ready, questions):
    ask_all(ready, ["Who is the captain?", "When does it leave?"])
    listed(ready, questions, 2)
    for keys in ("F6", "End", "Return"):
        ready.press(keys)
    assert ready.tab.title == "When does it leave?"
    ready.workspace.close_tab(questions)
    assert ask(ready, "And back?").text
    assert texts(ready.tab.chat.branch)[::2] == ["When does it leave?", "And back?"]


def test_a_hundred_questions_read_the_document_once(ready, questions):
    sample(questions.chat, max_tokens=1)
    ask_all(ready, [f"{number}?" for number in range(100)])
    assert len(listed(ready, questions, 100)) == 100
    stats = [chat.branch[-1].reply.stats for chat in questions.group.answers]
    assert sum(each.reused_tokens < 100 for each in stats) <= 1


def test_stopped_answers_can_all_be_continued(ready, gate, questions):
    gate.hold()
    sample(questions.chat, **ENDLESS)
    ask_all(ready, ["One?", "Two?"])
    ready.wait(lambda: [a.text != "" for a in questions.board.list.answers] == [True, True])
    ready.press("Esc")
    settle(ready)
    ready.wait(lambda: [a.remark for a in questions.board.list.answers] == ["Stopped"] * 2)
    gate.release()
    for chat in questions.group.answers:
        sample(chat)
    ready.press("Ctrl+Shift+R")
    listed(ready, questions, 2)


@pytest.mark.parametrize(
    ("lines", "said"),
    [([], "no questions"), (["Why?"] * (MAX_QUESTIONS + 1), "501"), (["A?", "b " * 999], "pool")],
)
def test_a_refusal_keeps_the_questions_and_makes_no_chats(ready, questions, lines, said):
    ask_all(ready, lines)
    settle(ready)
    assert said in questions.composer.notice.text()
    assert questions.chat.draft.text == "\n".join(lines)
    assert len(ready.run(ready.archive.group_chats(questions.key))) == 1
