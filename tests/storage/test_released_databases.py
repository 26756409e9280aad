"""Each schema version has a database in files/, which is never rewritten and must open whole."""

import shutil
from dataclasses import replace
from pathlib import Path

import pytest

from antiphon.core.chat import ChatGroup, GroupKind, Preset, StopReason
from antiphon.storage import schema
from antiphon.storage.store import ChatStore
from tests.storage.records import SETTINGS, elaborate, linear, saved, texts
from tests.support.pictures import image_of

FILES = Path(__file__).parent / "files"


def without_ids(record):
    places = {None: None} | {message.id: place for place, message in enumerate(record.messages)}
    return replace(record.chat, id="", leaf_id=places[record.chat.leaf_id]), [
        replace(message, id="", chat_id="", parent_id=places[message.parent_id])
        for message in record.messages
    ]


@pytest.mark.parametrize("version", range(1, len(schema.STEPS) + 1))
def test_it_opens_whole(folders, version):
    shutil.copyfile(FILES / f"version-{version}.sqlite", folders.database)
    with ChatStore(folders) as store:
        assert without_ids(store.require("full")) == without_ids(elaborate())
        assert sorted(chat.title for chat in store.summaries()) == [
            "",
            "",
            "Cut short",
            "Full 标题",
        ]

        assert store.groups() == [ChatGroup("group", GroupKind.COMPARE, "Two panes", 3.0)]
        panes = store.group_chats("group")
        assert [texts(pane.branch())[1] for pane in panes] == ["Red 1", "Red 2"]
        picture = image_of(panes[1].messages[0].attachments[0].picture).convert("RGB")
        assert (picture.size, picture.getpixel((0, 0))) == ((8, 6), (255, 0, 0))

        cut = store.require("cut").branch()[-1]
        assert (cut.text, cut.reply.stop_reason) == ("Half a sen", StopReason.INTERRUPTED)
        assert store.presets() == [Preset("Terse", SETTINGS)]
        assert store.window_state() == b'{"tabs": ["full"]}'
        for words, found in {"标题": True, "because": True, "panes": True, "hidden": False}.items():
            assert bool(store.search(words)) == found

        added = saved(store, linear("New"))
        assert store.load(added.chat.id) == added
        assert store.db.value("PRAGMA integrity_check") == "ok"
