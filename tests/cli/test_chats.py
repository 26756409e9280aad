from pathlib import Path

import pytest

from antiphon.cli.main import main
from antiphon.storage.store import ChatStore
from tests.storage.imports.samples import conversation, write_json
from tests.storage.records import linear, saved


@pytest.fixture
def chats(capsys, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)

    def run(*arguments, status=0):
        assert main(["chats", *map(str, arguments)]) == status
        return capsys.readouterr()

    return run


def test_import_search_export_and_import_elsewhere(chats, tmp_path, monkeypatch):
    items = [
        conversation("Trip"),
        {"title": "Broken", "mapping": 1},
        conversation("旅行\x1b[2J\nx"),
    ]
    first = chats("import", write_json(tmp_path / "conversations.json", items))
    assert "2 added, 0 updated, 0 already here, 1 left out" in first.out
    assert "“Broken” could not be imported" in first.err
    assert chats("search", "你").out == "Trip\n旅行 [2J x\n"
    assert chats("search", "hello", "nowhere").out == ""

    archive, second = (Path(chats("export").out.strip()) for _ in range(2))
    assert archive != second
    monkeypatch.setenv("ANTIPHON_HOME", str(tmp_path / "elsewhere"))
    assert "2 added" in chats("import", archive).out
    assert "0 added, 0 updated, 2 already here" in chats("import", second).out


def test_one_chat_is_chosen_by_title_or_id_while_the_window_has_the_database(chats, folders):
    with ChatStore(folders) as store:
        saved(store, linear("alpha", title="Plan: A"))
        chat_id = saved(store, linear("beta", title="Plan: B")).chat.id
        assert "2 chats are called “plan”" in chats("export", "--chat", "plan", status=1).err
        assert "No chat is called" in chats("export", "--chat", "other", status=1).err
        chats("export", "--chat", "n: a")
        assert "alpha" in Path("Plan A.md").read_text()
        assert chats("search", "--ids", "beta").out == f"{chat_id}\tPlan: B\n"
        chats("export", "b.html", "--chat", chat_id)
        assert "beta" in Path("b.html").read_text()


def test_failures_exit_with_one(chats, tmp_path):
    assert "cannot be read" in chats("import", "missing.zip", status=1).err
    broken = write_json(tmp_path / "c.json", [{"mapping": 1}])
    assert "1 left out" in chats("import", broken, status=1).out
    assert ".zip" in chats("export", "all.md", status=1).err
