"""What another process leaves behind, while it lives and once it has been killed."""

import os

from antiphon.core.chat import StopReason
from antiphon.core.child import ChildProcess
from antiphon.core.progress import Watch
from antiphon.storage.erasure import erase
from antiphon.storage.processes import is_running, this_process
from antiphon.storage.store import ChatStore
from tests.storage.records import linear, saved, streaming

# Left open in the child, so that it dies with its WAL unfinished.
_open_stores = []


def call_store(folders, method, *arguments):
    _open_stores.append(ChatStore(folders))
    getattr(_open_stores[-1], method)(*arguments)


def test_a_reply_is_interrupted_only_once_its_writer_is_dead(store, folders):
    record = saved(store, linear("question"))
    with ChildProcess() as child:
        child.call(call_store, folders, "save_message", streaming(record, "half an answer"))
        assert store.load(record.chat.id).branch()[-1].reply.stop_reason is None
    last = store.load(record.chat.id).branch()[-1]
    assert (last.text, last.reply.stop_reason) == ("half an answer", StopReason.INTERRUPTED)
    assert [hit.message_id for hit in store.search("half")] == ["live"]


def test_a_deletion_can_be_undone_while_its_process_lives_and_is_purged_after(store, folders):
    undone, left = (saved(store, linear(text)).chat.id for text in "ab")
    with ChildProcess() as child:
        child.call(call_store, folders, "delete_chats", [undone, left])
        erase(store.db, (), Watch())
        child.call(call_store, folders, "restore_chats", [undone])
    erase(store.db, (), Watch())
    store.restore_chats([left])
    assert store.chat_ids() == [undone]


def test_a_reused_process_id_is_not_the_writer():
    assert is_running(this_process())
    assert not is_running(f"{os.getpid()}@12345.0")
