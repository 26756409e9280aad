"""A full disk, a read-only folder, a damaged settings file, and a command beside the window."""

import os
import subprocess
import sys
from dataclasses import replace

import pytest

from antiphon.core.errors import AntiphonError
from antiphon.core.sampling import Sampling
from antiphon.storage.settings_file import load_settings
from antiphon.storage.store import ChatStore
from antiphon.ui.dialogs import FormDialog
from tests.faults.driven import OPTIONS
from tests.storage.imports.samples import conversation, write_json
from tests.storage.records import linear, saved

COMMAND = [sys.executable, "-m", "antiphon"]
LONG = "A long draft. " * 5000
FAULTS = {
    "is full": ("max_page_count=1", "max_page_count=1000000"),
    "readonly": ("query_only=ON", "query_only=OFF"),
}


@pytest.fixture(autouse=True)
def _quick_retries(monkeypatch):
    monkeypatch.setattr("antiphon.services.database_thread.RETRY_S", 0.05)


def pragma(app, text):
    app.run(app.archive._call(lambda store: store.db.value(f"PRAGMA {text}")))


def on_disk(folders, chat_id):
    with ChatStore(folders) as store:
        return store.require(chat_id)


@pytest.mark.parametrize("cause", FAULTS)
def test_a_draft_and_a_reply_are_saved_once_they_can_be(app, folders, tiny_model, cause):
    chat, notice = app.load(tiny_model("spm"), OPTIONS).tab.chat, app.window.notice
    chat.set_settings(replace(chat.settings, sampling=Sampling(max_tokens=100, seed=1)))
    app.tab.send_text("Hello")
    app.wait(lambda: not chat.draft.text)
    pragma(app, FAULTS[cause][0])
    chat.draft.set_text(LONG)
    app.wait(lambda: cause in notice.text() and not chat.busy)
    app.workspace.close_current()
    with pytest.raises(AntiphonError, match=cause):
        app.run(app.archive.load(chat.id))
    assert on_disk(folders, chat.id).chat.draft != LONG

    app.window.close()
    app.dialog(FormDialog).reject()
    assert not app.quit_requested.is_set()

    pragma(app, FAULTS[cause][1])
    app.wait(lambda: "everything is saved" in notice.text())
    record = on_disk(folders, chat.id)
    assert (record.chat.draft, record.branch()) == (LONG, chat.branch)
    app.window.close()
    assert app.quit_requested.is_set()


def test_a_message_that_cannot_be_saved_stays_in_the_composer(app, folders, tiny_model):
    chat = app.load(tiny_model("spm"), OPTIONS).tab.chat
    pragma(app, "query_only=ON")
    app.tab.send_text("Hello")
    app.wait(lambda: not chat.busy)
    assert (chat.draft.text, chat.branch) == ("Hello", ())
    pragma(app, "query_only=OFF")
    app.quit()
    record = on_disk(folders, chat.id)
    assert (record.chat.draft, record.messages) == ("Hello", ())


def test_settings_that_cannot_be_saved_hold_up_no_chat(app, folders):
    (obstacle := folders.data / "settings.json").mkdir()
    app.preferences.update(text_zoom=1.5)
    app.wait(lambda: "cannot be written" in app.window.notice.text())
    assert on_disk(folders, app.save_chat("Title", "a").chat.id)
    obstacle.rmdir()
    app.wait(lambda: not app.archive.is_behind)
    assert load_settings(folders)[0].text_zoom == 1.5


def test_damaged_settings_are_explained_and_kept(unstarted_app, folders):
    (folders.data / "settings.json").write_text('{"text_zoom": ')
    app = unstarted_app.start()
    assert "could not be read" in app.window.notice.text()
    app.preferences.update(text_zoom=1.5)
    app.quit()
    assert [p.read_text() for p in folders.data.glob("settings.damaged-*")] == ['{"text_zoom": ']


@pytest.mark.skipif(os.name == "nt", reason="Windows has no mode bits")
def test_a_read_only_folder_is_explained_and_left_alone(folders):
    with ChatStore(folders) as store:
        saved(store, linear("a", title="Kept"))
    before = folders.database.read_bytes()
    # Mode bits do not bind root.
    bound = ["setpriv", "--bounding-set=-dac_override"] if os.geteuid() == 0 else []
    script = (
        "from antiphon.cli.application import Application\n"
        "from antiphon.cli.main import main\n"
        "explain = Application.explain_failure\n"
        "Application.explain_failure = lambda app, why: (explain(app, why), app.window.close())\n"
        "raise SystemExit(main([]))"
    )
    for folder in (folders.data, folders.logs):
        folder.chmod(0o500)
    ended = subprocess.run([*bound, sys.executable, "-c", script], capture_output=True, timeout=120)
    for folder in (folders.data, folders.logs):
        folder.chmod(0o700)
    assert ended.returncode == 1 and b"Traceback" not in ended.stderr
    assert b"Check that you may write to it and its folder" in ended.stderr
    assert folders.database.read_bytes() == before


def test_commands_and_the_window_share_a_folder(app, tmp_path):
    export = write_json(tmp_path / "c.json", [conversation(f"标题 {n}") for n in range(300)])
    written = []
    with subprocess.Popen(
        [*COMMAND, "chats", "import", export], stdout=subprocess.DEVNULL
    ) as other:
        while other.poll() is None:
            written.append(app.save_chat("Mine", "text"))
    assert other.returncode == 0
    assert len(app.run(app.archive.summaries())) == 300 + len(written)
    found = subprocess.check_output(
        [*COMMAND, "chats", "search", "标题 299"], env=os.environ | {"PYTHONIOENCODING": "ascii"}
    )
    assert found.decode().strip() == "标题 299"
