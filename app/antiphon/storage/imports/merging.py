"""Adding an imported chat to the store, or to the copy of it that is there already."""

from contextlib import nullcontext
from dataclasses import replace

from antiphon.core.chat import ChatRecord
from antiphon.storage import chat_rows, message_rows
from antiphon.storage.imports.report import ImportReport
from antiphon.storage.store import ChatStore

# Few enough that a streaming reply never waits long to be saved.
_MESSAGES_PER_TRANSACTION = 100


def merge(store: ChatStore, record: ChatRecord, report: ImportReport, *, is_foreign: bool) -> None:
    """What is here stays as it is, with its title, its settings and its own branches."""
    # Most chats are short, and arrive whole or not at all. The next import finishes a long one.
    is_short = len(record.messages) <= _MESSAGES_PER_TRANSACTION
    with store.db.writing() if is_short else nullcontext():
        _merge(store, record, report, is_foreign)
    store.db.give_way()


def _merge(store: ChatStore, record: ChatRecord, report: ImportReport, is_foreign: bool) -> None:
    db, chat = store.db, record.chat
    with db.writing():
        store.restore_chats([chat.id])
        number = found = chat_rows.find(db, chat.id)
        if number is None:
            number = chat_rows.save(db, replace(chat, leaf_id=None), searched_last=is_foreign)
        known = message_rows.parents(db, number)
    fresh = [message for message in record.messages if message.id not in known]
    for start in range(0, len(fresh), _MESSAGES_PER_TRANSACTION):
        db.give_way()
        with db.writing():
            number = chat_rows.require(db, chat.id)
            for message in fresh[start : start + _MESSAGES_PER_TRANSACTION]:
                message_rows.save(db, number, message)
    with db.writing():
        query = "SELECT leaf_id, updated_at FROM chats WHERE number = ?"
        ((leaf_id, updated_at),) = db.run(query, chat_rows.require(db, chat.id))
        is_behind = bool(fresh) and leaf_id in {message.id for message in record.messages}
        if leaf_id is None or is_behind:
            updated_at = max(updated_at, chat.updated_at)
            store.update_chat(chat.id, leaf_id=chat.leaf_id, updated_at=updated_at)
    if found is None:
        report.added += 1
    elif fresh:
        report.updated += 1
    else:
        report.unchanged += 1
