import json
from zipfile import ZipFile

import pytest

from antiphon.core.chat import ChatGroup, ChatSettings, GroupKind, Preset, StopReason
from antiphon.core.errors import WorkCancelled
from antiphon.core.progress import Watch
from antiphon.storage.exports.chat import export_chat
from antiphon.storage.exports.everything import export_everything
from tests.storage.imports.samples import bring, counts, write_json
from tests.storage.records import SETTINGS, elaborate, linear, only_chat, saved, streaming


def contents(store):
    return [store.load(each) for each in store.chat_ids()], store.groups(), store.presets()


@pytest.fixture
def exported(store, tmp_path):
    export_chat(store, saved(store, elaborate()).chat.id, tmp_path / "chat.json", str)
    return json.loads((tmp_path / "chat.json").read_bytes())


@pytest.mark.parametrize("unpacked", [False, True])
def test_an_archive_imports_back_without_loss(store, other_store, tmp_path, unpacked):
    store.save_group(ChatGroup("g", GroupKind.COMPARE, "Pair", 3.0))
    store.save_preset(Preset("Terse", SETTINGS))
    for record in (elaborate(group_id="g"), linear(), elaborate(group_id="g"), linear(*"x" * 250)):
        saved(store, record)
    store.delete_chats([saved(store, linear("deleted")).chat.id])
    source = tmp_path / "all.zip"
    assert export_everything(store, source, Watch()) == 4
    with ZipFile(source) as archive:
        assert sum(name.startswith("documents/") for name in archive.namelist()) == 2
        if unpacked:
            archive.extractall(source := tmp_path / "unpacked")

    assert counts(bring(other_store, source)) == (4, 0, 0, 0)
    assert counts(bring(other_store, source)) == (0, 0, 4, 0)
    assert contents(other_store) == contents(store)


def test_an_import_keeps_a_preset_of_the_same_name(store, other_store, tmp_path):
    store.save_preset(Preset("Terse", SETTINGS))
    other_store.save_preset(Preset("Terse", ChatSettings()))
    export_everything(store, tmp_path / "all.zip", Watch())
    bring(other_store, tmp_path / "all.zip")
    assert other_store.presets() == [Preset("Terse", ChatSettings())]


def test_a_cancelled_export_leaves_the_old_file(store, tmp_path):
    saved(store, linear("x"))
    (folder := tmp_path / "out").mkdir()
    (folder / "all.zip").write_bytes(b"old")
    watch = Watch()
    watch.cancelled.set()
    with pytest.raises(WorkCancelled):
        export_everything(store, folder / "all.zip", watch)
    assert [file.read_bytes() for file in folder.iterdir()] == [b"old"]


def test_one_chats_json_imports_back(store, other_store, tmp_path, exported):
    bring(other_store, write_json(tmp_path / "any name", exported))
    assert contents(other_store) == contents(store)


def test_a_reply_exported_while_it_streamed_is_interrupted(store, other_store, tmp_path):
    record = saved(store, linear("q"))
    store.save_message(streaming(record, "half"))
    export_chat(store, record.chat.id, tmp_path / "chat.json", str)
    bring(other_store, tmp_path / "chat.json")
    assert only_chat(other_store).branch()[-1].reply.stop_reason is StopReason.INTERRUPTED


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        (lambda file: file.update(version=2), "newer version"),
        (lambda file: file["chat"].update(updated_at=1e300), "updated_at"),
        (lambda file: file["messages"][0].update(role="robot"), "messages[0].role"),
        (lambda file: file["messages"][2]["reply"].update(tokens=[-1]), "reply.tokens"),
        (
            lambda file: file["messages"][2]["reply"]["problem"].update(cause="{n.real}"),
            "reply.problem",
        ),
        (lambda file: file.update(format="antiphon-archived-chat"), "is missing"),
    ],
)
def test_a_file_that_would_break_the_app_is_left_out(
    other_store, tmp_path, exported, change, reason
):
    change(exported)
    (problem,) = bring(other_store, write_json(tmp_path / "bad.json", exported)).problems
    assert reason in str(problem)
    assert other_store.chat_ids() == []
