import json
from contextlib import suppress
from dataclasses import replace

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from antiphon.core.errors import AntiphonError, WorkCancelled
from antiphon.core.progress import Watch
from antiphon.storage.exports.chat import export_chat
from antiphon.storage.imports import json_stream, sources
from antiphon.storage.imports.importer import import_chats
from tests.storage.imports.samples import (
    bring,
    conversation,
    counts,
    generated,
    jan_message,
    lm_studio_chat,
    node,
    typed,
    write_json,
    write_zip,
)
from tests.storage.records import elaborate, linear, only_chat, saved, streaming, texts


def titles(store):
    return sorted(row.title for row in store.summaries())


def test_a_zip_of_numbered_files_imports_once(store, tmp_path):
    members = {
        "export/conversations-000.json": [conversation("A"), conversation("B")],
        "export/conversations-001.json": [conversation("C")],
        "export/shared_conversations.json": [{"id": "x", "title": "shared"}],
        "export/user.json": {"id": "user"},
        "__MACOSX/export/._conversations-000.json": b"\0\5\26\7",
    }
    path = write_zip(tmp_path / "export.zip", members)
    assert counts(bring(store, path)) == (3, 0, 0, 0)
    assert counts(bring(store, path)) == (0, 0, 3, 0)
    assert titles(store) == ["A", "B", "C"]


def test_search_finds_own_chats_before_imported_ones_and_those_newest_first(store, tmp_path):
    saved(store, linear("Hello", title="Mine"))
    bring(store, write_json(tmp_path / "a.json", [conversation("New"), conversation("Old")]))
    assert [hit.title for hit in store.search("hello")] == ["Mine", "New", "Old"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_bad_conversations_are_named_and_the_rest_import(store, tmp_path, encoding):
    items = [conversation("A"), {"title": "Broken", "mapping": 3}, None, conversation("B \ude00")]
    report = bring(store, write_json(tmp_path / "c.json", items, encoding))
    assert [problem.values["name"] for problem in report.problems] == ["Broken", "c.json #3"]
    assert titles(store) == ["A", "B \ufffd"]


def test_a_file_that_is_cut_short_gives_what_it_has(store, tmp_path):
    path = write_json(tmp_path / "c.json", [conversation("A"), conversation("B")])
    path.write_bytes(path.read_bytes()[:-40])
    assert counts(bring(store, path)) == (1, 0, 0, 1)


@pytest.mark.parametrize(("went_on_here", "shown"), [(False, "More"), (True, "Mine")])
def test_a_newer_export_adds_its_messages_and_keeps_local_changes(
    store, tmp_path, went_on_here, shown
):
    talk = conversation("A")
    bring(store, write_json(tmp_path / "old.json", [talk]))
    record = only_chat(store)
    store.update_chat(record.chat.id, title="Renamed")
    if went_on_here:
        store.save_message(replace(streaming(record, "Mine"), reply=None))
    talk["mapping"]["more"] = node("a", "user", "More")
    talk["current_node"] = "more"
    assert counts(bring(store, write_json(tmp_path / "new.json", [talk]))) == (0, 1, 0, 0)
    record = only_chat(store)
    assert "More" in texts(record.messages)
    assert (record.chat.title, texts(record.branch())) == ("Renamed", ["Hello", "你好", shown])


def test_a_cancelled_import_keeps_whole_chats_and_the_next_one_finishes(store, tmp_path):
    path = write_json(tmp_path / "c.json", [conversation(title) for title in "ABC"])
    watch = Watch(lambda _progress: store.chat_ids() and watch.cancelled.set())
    with pytest.raises(WorkCancelled):
        import_chats(store, path, watch)
    assert counts(bring(store, path)) == (1, 0, 2, 0)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (None, "cannot be read"),
        (b"", "No chats were found"),
        (b'{"name": "a package"}', "No chats were found"),
        (b"[1, 2, 3]", "No chats were found"),
        (b"Dear diary", "No chats were found"),
        (b"\x89PNG\r\n\x1a\n\xff", "No chats were found"),
        (b"PK\x03\x04 cut short", "ZIP file that is damaged"),
    ],
)
def test_a_file_with_no_chats_is_refused(store, tmp_path, content, cause):
    if content is not None:
        (tmp_path / "file").write_bytes(content)
    with pytest.raises(AntiphonError, match=cause):
        bring(store, tmp_path / "file")


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (b'[{"title": "A", "mapping": 3}]', "“A” could not be imported, since its “mapping” is"),
        (b'[\n{"title": oops}]', "“c.json” is damaged or cut short at line 2,"),
        (b'[{"title": "\xe9"}]', "“c.json” is not Unicode text."),
        (b'{"a":' * 200_000, "“c.json” could not be imported, since it is damaged."),
    ],
    ids=["a field", "a line", "an encoding", "depth"],
)
def test_what_was_left_out_is_told_without_the_parsers_words(store, tmp_path, content, words):
    (tmp_path / "c.json").write_bytes(content)
    assert str(*bring(store, tmp_path / "c.json").problems).startswith(words)


def test_a_zip_bomb_is_not_unpacked(store, tmp_path, monkeypatch):
    monkeypatch.setattr(sources, "LARGEST_ITEM", 1000)
    path = write_zip(tmp_path / "bomb.zip", {"conversations.json": b" " * 1_000_000})
    assert "a file of over 200 MB" in str(*bring(store, path).problems)


def test_a_conversation_past_the_limit_is_refused(store, tmp_path, monkeypatch):
    monkeypatch.setattr(json_stream, "_CHUNK", 100)
    monkeypatch.setattr(json_stream, "LARGEST_ITEM", 1000)
    items = [conversation("A"), conversation("B" * 1000)]
    assert "a file of over" in str(*bring(store, write_json(tmp_path / "c.json", items)).problems)
    assert titles(store) == ["A"]


def places(value):
    for key in value if isinstance(value, dict) else range(len(value)):
        yield value, key
        if isinstance(value[key], dict | list):
            yield from places(value[key])


ODD_VALUES = [None, True, -1, 10**400, float("nan"), "", "a", "\ud83d", "{", [], [[]], {}, [{}]]


@settings(max_examples=300, suppress_health_check=list(HealthCheck))
@given(st.data())
def test_any_odd_value_gives_a_chat_that_loads_or_a_report(store, other_store, tmp_path, data):
    if not (own := tmp_path / "own.json").exists():
        export_chat(other_store, saved(other_store, elaborate()).chat.id, own, str)
    samples = {
        "a.json": json.loads(own.read_bytes()),
        "b.json": conversation("A"),
        "c.json": lm_studio_chat([typed("Q")], [generated("A")]),
        "d.jsonl": jan_message("1", "user", "Q", parentId=None),
    }
    name = data.draw(st.sampled_from(list(samples)))
    spots = list(places(samples[name]))
    holder, key = spots[data.draw(st.integers(0, len(spots) - 1))]
    holder[key] = data.draw(st.sampled_from(ODD_VALUES))
    store.db.run("DELETE FROM chats")
    with suppress(AntiphonError):
        bring(store, write_json(tmp_path / name, samples[name]))
    for chat_id in store.chat_ids():
        record = store.load(chat_id)
        assert bool(record.branch()) == bool(record.messages)
