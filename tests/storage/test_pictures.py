import json
from base64 import b64encode
from dataclasses import replace
from zipfile import ZipFile

import pytest

from antiphon.core.chat import Attachment, ChatRecord
from antiphon.core.progress import Watch
from antiphon.storage.erasure import erase
from antiphon.storage.exports.chat import export_chat
from antiphon.storage.exports.everything import export_everything
from tests.storage.imports.samples import bring, write_json
from tests.storage.records import linear, only_chat, saved
from tests.support.pictures import noise

PHOTO = Attachment('"><cat>.png', "", noise(1))


def with_photo(store):
    record = linear("Look", draft_attachments=(PHOTO,))
    return saved(store, ChatRecord(record.chat, (replace(*record.messages, attachments=(PHOTO,)),)))


def test_a_picture_is_kept_once_and_erased_with_its_last_chat(store, folders):
    def is_on_disk():
        files = (file for file in folders.data.glob("chats.sqlite*") if "shm" not in file.name)
        held = b"".join(file.read_bytes() for file in files)
        return any(
            data[5000:5040] in held for data in (PHOTO.picture.data, PHOTO.picture.thumbnail)
        )

    records = [with_photo(store), with_photo(store)]
    assert store.db.value("SELECT count(*) FROM documents") == 1
    for record in records:
        assert store.load(record.chat.id).messages == record.messages
        assert is_on_disk()
        store.delete_chats([record.chat.id])
        erase(store.db, [record.chat.id], Watch())
    assert not is_on_disk()


@pytest.mark.parametrize("name", ["chat.json", "all.zip", "unpacked.zip"])
def test_a_picture_is_exported_and_imported_back(store, other_store, tmp_path, name):
    chat_id, target = with_photo(store).chat.id, tmp_path / name
    if target.suffix == ".zip":
        export_everything(store, target, Watch())
        with ZipFile(target) as archive:
            assert archive.read(f"documents/{PHOTO.picture.digest}.png") == PHOTO.picture.data
            if name == "unpacked.zip":
                archive.extractall(target := tmp_path / "unpacked")
    else:
        export_chat(store, chat_id, target, str)
    bring(other_store, target)
    assert only_chat(other_store) == store.load(chat_id)


@pytest.mark.parametrize("name", ["chat.md", "chat.html"])
def test_pages_hold_the_picture_itself(store, tmp_path, name):
    export_chat(store, with_photo(store).chat.id, tmp_path / name, str)
    text = (tmp_path / name).read_text("utf-8")
    assert f"data:image/png;base64,{b64encode(PHOTO.picture.data).decode()}" in text
    assert "<cat>" not in text


def test_an_imported_picture_is_read_like_any_file(store, other_store, tmp_path):
    export_chat(store, with_photo(store).chat.id, tmp_path / "chat.json", str)
    value = json.loads((tmp_path / "chat.json").read_bytes())
    value["messages"][0]["attachments"][0]["picture"]["thumbnail"] = "AAAA"
    bring(other_store, write_json(tmp_path / "edited.json", value))
    assert only_chat(other_store).messages[0].attachments == (PHOTO,)

    value["messages"][0]["attachments"][0]["picture"]["data"] = "AAAA"
    report = bring(other_store, write_json(tmp_path / "damaged.json", value))
    assert f"its “{PHOTO.name}” is damaged" in str(*report.problems)
