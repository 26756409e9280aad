from dataclasses import replace

import pytest

from antiphon.core.chat import Attachment, ChatGroup, GroupKind
from antiphon.core.errors import WorkCancelled
from antiphon.core.progress import Watch
from antiphon.storage.erasure import erase
from tests.storage.records import linear, saved, streaming

# The index stores a word without the start that it shares with the word before.
SECRET = "qzxjsecretword"


def traces(folders):
    files = folders.data.glob("chats.sqlite*")
    # Reading the -shm file would drop this process's locks on it.
    return [f.name for f in files if "shm" not in f.name and SECRET[4:].encode() in f.read_bytes()]


def fill(store, chats):
    for chat in range(chats):
        saved(store, linear(*(" ".join(f"w{chat}x{m}x{w}" for w in range(99)) for m in range(6))))


@pytest.mark.parametrize("other_chats", [0, 60])
def test_a_purged_chat_leaves_no_bytes_behind(store, folders, other_chats):
    fill(store, other_chats)
    store.save_group(ChatGroup("g", GroupKind.COMPARE, SECRET, 1.0))
    record = linear(f"{SECRET} " * 2000, title=SECRET, draft=SECRET, group_id="g")
    store.save_chat(
        record.chat, [replace(*record.messages, attachments=(Attachment("a", SECRET),))]
    )
    for length in range(1, 9):
        store.save_message(streaming(record, f"{SECRET} " * 100 * length))
    fill(store, other_chats)
    store.delete_chats([record.chat.id])
    assert traces(folders)

    erase(store.db, [record.chat.id], Watch())
    assert traces(folders) == []
    assert len(store.chat_ids()) == 2 * other_chats
    assert len(store.search("w7x3x5", None)) == (2 if other_chats else 0)
    store.db.run("INSERT INTO message_words (message_words) VALUES ('integrity-check')")


def test_a_cancelled_erasure_is_finished_by_the_next(store, folders):
    record = saved(store, linear("kept", SECRET))
    store.delete_messages(record.chat.id, [record.chat.leaf_id])
    cancelled = Watch()
    cancelled.cancelled.set()
    with pytest.raises(WorkCancelled):
        erase(store.db, (), cancelled)
    assert traces(folders)
    erase(store.db, (), Watch())
    assert traces(folders) == []


def test_only_the_named_chats_that_are_still_deleted_are_purged(store):
    restored, waiting, purged = (saved(store, linear(text)).chat.id for text in "abc")
    store.delete_chats([restored, waiting, purged])
    store.restore_chats([restored])
    erase(store.db, [restored, purged], Watch())
    store.restore_chats([waiting, purged])
    assert store.chat_ids() == [restored, waiting]
