import csv

from antiphon.core.chat import ChatGroup, GroupKind
from antiphon.storage.exports.answers import export_answers
from tests.storage.records import linear, saved


def ask(store, *exchanges):
    store.save_group(ChatGroup("g", GroupKind.QUESTIONS, "Report", 1.0))
    for exchange in exchanges:
        saved(store, linear(*exchange, group_id="g"))


def test_csv_opens_in_a_spreadsheet_with_formulas_as_text(store, tmp_path):
    ask(
        store,
        ("谁?", '<think>hm</think>He said "hi",\ntwice', "a follow-up", "its answer"),
        ("=1+1", "- a list"),
        ("@sum", " +1"),
        ("unanswered",),
        (),
    )
    export_answers(store, "g", tmp_path / "a.csv")
    assert (tmp_path / "a.csv").read_bytes().startswith(b"\xef\xbb\xbf")
    with (tmp_path / "a.csv").open(encoding="utf-8-sig", newline="") as file:
        assert list(csv.reader(file)) == [
            ["Question", "Answer"],
            ["谁?", 'He said "hi",\ntwice'],
            ["'=1+1", "'- a list"],
            ["'@sum", "' +1"],
            ["unanswered", ""],
        ]


def test_markdown_has_a_heading_for_each_question(store, tmp_path):
    ask(store, ("Who?", "Me."), ("List<int>?", "- Yes"))
    export_answers(store, "g", tmp_path / "a.md")
    expected = "# Report\n\n## Who?\n\nMe.\n\n## List\\<int\\>?\n\n- Yes\n"
    assert (tmp_path / "a.md").read_text("utf-8") == expected
