import os
import sqlite3
import time

import pytest
from PySide6.QtWidgets import QDialog

from antiphon.core.errors import AntiphonError, WorkCancelled
from antiphon.core.progress import Watch
from antiphon.storage import backups
from antiphon.storage.store import ChatStore
from antiphon.ui.recovery.backups_dialog import BackupsDialog
from tests.storage.records import elaborate, linear, saved


def titles(folders):
    with ChatStore(folders) as store:
        return sorted(chat.title for chat in store.summaries())


@pytest.fixture
def backup(folders):
    """It holds Old. The database holds New as well."""
    with ChatStore(folders) as store:
        saved(store, linear("a " * 20_000, title="Old"))
        backups.back_up(folders, Watch())
        saved(store, linear("b", title="New"))
    return backups.backups(folders)[0]


def spoil_a_page(path):
    with sqlite3.connect(path) as connection:
        query = "SELECT rootpage FROM sqlite_master WHERE name = 'presets'"
        [(page,)] = connection.execute(query)
    connection.close()
    with path.open("rb+") as file:
        file.seek((page - 1) * 4096)
        file.write(b"junk" * 1024)


def test_a_backup_is_whole_and_private_and_leaves_out_what_is_uncommitted(folders):
    with ChatStore(folders) as store:
        record = saved(store, elaborate())
        with store.db.writing():
            saved(store, linear("half"))
            backups.back_up(folders, Watch())
        [backup] = backups.backups(folders)
        backups.restore(folders, backup)
        # As a command that is running would see it.
        assert [store.load(key) for key in store.chat_ids()] == [record]
        assert store.search("because")
    assert os.name == "nt" or backup.path.stat().st_mode & 0o077 == 0


def test_backups_are_daily_and_bounded_in_number_and_age(folders, monkeypatch):
    def count_after(days, action=backups.back_up_if_due):
        monkeypatch.setattr(backups, "_age_s", lambda backup: (backup.made_at < now) * days * 86400)
        now = time.time()
        action(folders, Watch())
        return len(backups.backups(folders))

    assert [count_after(0.5) for _ in range(2)] == [1, 1]
    assert [count_after(1) for _ in range(8)] == [2, 3, 4, 5, 6, 7, 7, 7]
    assert count_after(15) == 2


def test_a_damaged_database_never_pushes_a_backup_out(folders, backup):
    spoil_a_page(folders.database)
    with pytest.raises(AntiphonError, match="is damaged"):
        backups.back_up(folders, Watch())
    assert list(folders.backups.iterdir()) == [backup.path]
    damaged = folders.database.read_bytes()
    assert backups.restore(folders, backup).read_bytes() == damaged
    assert titles(folders) == ["Old"]


@pytest.mark.parametrize("size", [0, 50, 9000])
def test_a_damaged_backup_is_refused_and_changes_nothing(folders, backup, size):
    os.truncate(backup.path, size)
    with pytest.raises(AntiphonError, match=f"{backup.path.name} is damaged"):
        backups.restore(folders, backup)
    assert titles(folders) == ["New", "Old"]


def test_a_cancelled_backup_leaves_nothing(folders, backup):
    (watch := Watch()).cancelled.set()
    with pytest.raises(WorkCancelled):
        backups.back_up(folders, watch)
    assert list(folders.backups.iterdir()) == [backup.path]


def test_the_window_makes_a_backup_by_itself(unstarted_app, folders, monkeypatch):
    monkeypatch.setattr("antiphon.services.backups.FIRST_LOOK_S", 0)
    unstarted_app.start().wait(lambda: backups.backups(folders))


def listed(app):
    return sorted(entry.title for entry in app.chat_list.entries.values())


def test_a_restore_from_the_window_can_be_undone(backup, app):
    app.workspace.new_chat().chat.draft.set_text("Just typed")
    for expected in (["Old"], ["", "New", "Old"]):
        app.command("Backups")
        dialog = app.dialog(BackupsDialog)
        app.wait(dialog.accept_button.isEnabled)
        app.click(dialog.accept_button)
        app.wait(lambda expected=expected: listed(app) == expected)
        app.wait(lambda: not app.window.findChildren(BackupsDialog))
        assert "are kept in" in app.window.notice.text()
    assert app.tab.chat.draft.text == "Just typed"


@pytest.mark.parametrize(("row", "expected"), [(0, ["Old"]), (1, []), (None, None)])
def test_damage_at_the_start_offers_the_backups(backup, unstarted_app, folders, row, expected):
    app, junk = unstarted_app, b"Not a database. " * 100
    folders.database.write_bytes(junk)
    starting = app.begin()
    dialog = app.dialog(BackupsDialog)
    app.wait(dialog.accept_button.isEnabled)
    assert "is damaged" in dialog.notice.text()
    if row is None:
        QDialog.close(dialog)
        with pytest.raises(WorkCancelled):
            app.run(starting)
        app.quit()
        assert folders.database.read_bytes() == junk
        return
    dialog.rows.select(dialog.rows.rows[row].key)
    app.click(dialog.accept_button)
    app.run(starting)
    app.save_chat("Later", "c")
    assert titles(folders) == ["Later", *expected]
    assert [path.read_bytes() for path in folders.data.glob("chats.damaged-*.sqlite")] == [junk]
