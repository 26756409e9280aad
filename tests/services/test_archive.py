import asyncio
import itertools
import subprocess
import sys
from dataclasses import replace

import pytest

from antiphon.core.chat import ChatGroup, GroupKind, Preset
from antiphon.core.errors import AntiphonError
from antiphon.core.progress import Watch
from antiphon.core.settings import Settings
from antiphon.services.archive import Archive
from antiphon.services.workers import Workers
from antiphon.storage.settings_file import load_settings
from antiphon.storage.store import ChatStore
from tests.storage.imports.samples import conversation, write_json
from tests.storage.records import SETTINGS, elaborate, linear, saved, streaming, texts


@pytest.fixture
def session(qtbot, qt_loop, folders):
    """Runs `work(archive)` between opening and closing one."""

    async def whole(work):
        workers = Workers()
        archive = Archive(folders, workers)
        try:
            await archive.open()
            return await work(archive)
        finally:
            await archive.close()
            await workers.close()

    def run(work):
        task = qt_loop.create_task(whole(work))
        qtbot.waitUntil(task.done, timeout=60_000)
        return task.result()

    return run


def heard(signal):
    emissions = asyncio.Queue()
    signal.connect(lambda *values: emissions.put_nowait(values))
    return emissions


def test_writes_that_nobody_awaits_run_in_order_and_are_done_by_the_close(session, folders):
    record = linear("q")

    async def work(archive):
        archive.save_chat(record.chat, record.messages)
        for length in range(50):
            archive.save_message(streaming(record, "x" * length))
        assert texts((await archive.load(record.chat.id)).branch()) == ["q", "x" * 49]
        archive.save_window_state(b"layout")
        archive.save_settings(Settings(text_zoom=2))

    session(work)
    assert session(lambda archive: archive.window_state()) == b"layout"
    assert load_settings(folders) == (Settings(text_zoom=2), None)


def test_a_failure_is_raised_if_awaited_and_signalled_if_not(session):
    (orphan,) = linear("q").messages

    async def work(archive):
        failures = heard(archive.failed)
        with pytest.raises(AntiphonError, match="not among the saved"):
            await archive.save_message(orphan)
        assert failures.empty()
        archive.save_message(orphan)
        assert "not among the saved" in str(*await failures.get())

    session(work)


def test_a_write_happens_though_its_task_is_cancelled(session):
    async def work(archive):
        long, short = linear(*"x" * 500), linear("q")
        archive.save_chat(long.chat, long.messages)
        task = asyncio.ensure_future(archive.save_chat(short.chat, short.messages))
        await asyncio.sleep(0)
        task.cancel()
        assert await archive.load(short.chat.id) == short

    session(work)


def test_the_sidebar_is_told_of_its_rows_but_not_of_each_streaming_save(session):
    record = linear("q", title="First")

    async def work(archive):
        changes, renames = heard(archive.changed), heard(archive.renamed)
        await archive.save_chat(record.chat, [*record.messages, streaming(record, "a")])
        await changes.get()
        await archive.save_message(streaming(record, "ab"))
        await archive.update_chat(record.chat.id, draft="typing")
        await asyncio.sleep(0.1)
        assert changes.empty()
        archive.update_chat(record.chat.id, title="Named")
        await changes.get()
        assert await renames.get() == (record.chat.id, "Named")
        assert [row.title for row in await archive.summaries()] == ["Named"]

    session(work)


def test_deleting_can_be_undone_until_the_close_which_purges(session, folders, monkeypatch):
    monkeypatch.setattr("antiphon.services.erasures._PATIENCE_ON_CLOSE_S", None)
    undone, doomed = linear("stays"), linear("qzxjsecret")

    async def work(archive):
        for record in (undone, doomed):
            archive.save_chat(record.chat, record.messages)
        archive.delete_chats([undone.chat.id, doomed.chat.id])
        assert await archive.summaries() == []
        archive.restore_chats([undone.chat.id])

    session(work)
    assert b"jsecret" not in (folders.data / "chats.sqlite").read_bytes()
    assert session(lambda archive: archive.load(undone.chat.id)) == undone


def test_a_reply_is_saved_during_an_import_which_can_be_cancelled(session, tmp_path, monkeypatch):
    source = write_json(tmp_path / "c.json", [conversation(str(n)) for n in range(2000)])
    record, places, report = linear("q"), itertools.count(), Watch.report

    def report_from_the_tenth_and_never_finish(watch, *progress):
        if (place := next(places)) == 1900:
            watch.cancelled.wait()
        if place >= 10:
            report(watch, *progress)

    monkeypatch.setattr(Watch, "report", report_from_the_tenth_and_never_finish)

    async def work(archive):
        await archive.save_chat(record.chat, record.messages)
        under_way = asyncio.Event()
        importing = asyncio.ensure_future(
            archive.import_chats(source, lambda _progress: under_way.set())
        )
        await under_way.wait()
        for length in range(5):
            await archive.save_message(streaming(record, "x" * length))
        assert importing.cancel()
        await asyncio.wait([importing])
        assert 1 < len(await archive.summaries()) < 2000

    session(work)


def test_exports_include_the_writes_queued_before_them(session, tmp_path):
    record = elaborate(group_id="g")

    async def work(archive):
        archive.save_group(ChatGroup("g", GroupKind.QUESTIONS, "Report", 1.0))
        archive.save_preset(Preset("Terse", SETTINGS))
        archive.save_chat(record.chat, record.messages)
        archive.save_message(replace(record.messages[1], text="**Latest**"))
        await archive.export_chat(record.chat.id, tmp_path / "a.html")
        await archive.export_answers("g", tmp_path / "a.md")
        assert await archive.export_everything(tmp_path / "a.zip", lambda _progress: None) == 1

    session(work)
    assert "<strong>Latest</strong>" in (tmp_path / "a.html").read_text("utf-8")
    assert (tmp_path / "a.md").read_text("utf-8") == "# Report\n\n## Why?\n\n**Latest**\n"


def test_a_database_that_cannot_be_opened_is_explained_and_closing_still_works(session, folders):
    with ChatStore(folders) as store:
        saved(store, linear("q"))
        store.db.run("PRAGMA user_version=999")
    with pytest.raises(AntiphonError, match="newer version"):
        session(lambda archive: archive.summaries())


def test_start_up_imports_no_reader_or_importer():
    code = """import sys, antiphon.services.archive, antiphon.storage.attachments.reader
print(*sys.modules)"""
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "antiphon.storage.store" in loaded
    assert not {"chardet", "pypdfium2", "antiphon.storage.imports.importer"} & set(loaded)
