import os
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from antiphon.core.errors import AntiphonError
from antiphon.storage import database, schema
from antiphon.storage.store import ChatStore
from tests.storage.records import elaborate, linear, saved


@pytest.fixture
def path(folders):
    return folders.data / "chats.sqlite"


def run_sql(path, statement):
    with closing(sqlite3.connect(path, isolation_level=None)) as connection:
        return connection.execute(statement).fetchall()


def assert_refused_untouched(folders, path, cause):
    before = path.read_bytes()
    with pytest.raises(AntiphonError, match=cause):
        ChatStore(folders)
    assert path.read_bytes() == before


@pytest.mark.skipif(os.name == "nt", reason="Windows has no mode bits")
def test_only_the_owner_may_read_the_files(store, folders):
    saved(store, linear("x"))
    modes = {file.name: file.stat().st_mode & 0o777 for file in folders.data.glob("chats.*")}
    assert modes == {f"chats.sqlite{end}": 0o600 for end in ("", "-wal", "-shm")}


def test_a_newer_database_is_refused_untouched(folders, path):
    ChatStore(folders).close()
    run_sql(path, f"PRAGMA user_version={len(schema.STEPS) + 1}")
    assert_refused_untouched(folders, path, "newer version")


def test_another_programs_database_is_refused_untouched(folders, path):
    run_sql(path, "CREATE TABLE recipes (name)")
    assert_refused_untouched(folders, path, "another program's")


@pytest.mark.parametrize("damage", [lambda data: b"junk" * 999, lambda data: data[:6000]])
def test_a_damaged_database_is_refused_untouched(folders, path, damage):
    ChatStore(folders).close()
    path.write_bytes(damage(path.read_bytes()))
    assert_refused_untouched(folders, path, "is damaged")


def test_a_damaged_row_is_explained(store):
    record = saved(store, linear("a", "b"))
    store.db.run("UPDATE messages SET reply = '{' WHERE reply NOT NULL")
    with pytest.raises(AntiphonError, match="is damaged"):
        store.load(record.chat.id)


def test_a_place_that_cannot_hold_the_file_is_explained(folders, path):
    path.mkdir()
    with pytest.raises(AntiphonError, match="cannot be used"):
        ChatStore(folders)


def test_an_upgrade_keeps_the_chats_and_happens_whole_or_not_at_all(folders, path, monkeypatch):
    with ChatStore(folders) as store:
        record = saved(store, elaborate())
    steps, add_column = schema.STEPS, "ALTER TABLE chats ADD COLUMN colour"
    monkeypatch.setattr(schema, "STEPS", (*steps, (add_column, "DROP TABLE missing")))
    with pytest.raises(AntiphonError):
        ChatStore(folders)
    assert run_sql(path, "PRAGMA user_version") == [(len(steps),)]

    monkeypatch.setattr(schema, "STEPS", (*steps, (add_column,)))
    with ChatStore(folders) as store:
        assert store.load(record.chat.id) == record
    assert run_sql(path, "SELECT colour FROM chats") == [(None,)]
    assert run_sql(path, "PRAGMA user_version") == [(len(steps) + 1,)]


def test_a_full_disk_is_named_and_loses_nothing(store):
    kept = saved(store, linear("kept"))
    store.db.value("PRAGMA max_page_count=1")
    with pytest.raises(AntiphonError, match="is full"):
        saved(store, linear("small", "large " * 100_000))
    assert store.chat_ids() == [kept.chat.id]
    store.db.value("PRAGMA max_page_count=100000")
    assert saved(store, linear("large " * 100_000)).chat.id in store.chat_ids()


def test_a_lock_that_is_never_released_is_explained_and_reading_goes_on(
    store, folders, monkeypatch
):
    monkeypatch.setattr(database, "_PATIENCE_S", 0.02)
    record = saved(store, linear("x"))
    with store.db.writing(), ChatStore(folders) as second:
        assert second.load(record.chat.id) == record
        with pytest.raises(AntiphonError, match="locked"):
            second.save_window_state(b"")


def test_many_connections_create_and_write_one_database_at_once(folders):
    def write(_):
        with ChatStore(folders) as store:
            return [saved(store, linear("a", "b")).chat.id for _ in range(20)]

    with ThreadPoolExecutor(6) as pool:
        written = {chat_id for ids in pool.map(write, range(6)) for chat_id in ids}
    with ChatStore(folders) as store:
        assert set(store.chat_ids()) == written
