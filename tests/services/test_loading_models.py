import asyncio
import os
import shutil
import subprocess
import sys
import threading
from types import SimpleNamespace

import pytest

from antiphon.core.chat import StopReason
from antiphon.core.child import ChildProcess
from antiphon.core.errors import AntiphonError, Fix, WorkCancelled
from antiphon.core.model import LoadOptions
from antiphon.core.sampling import Sampling
from antiphon.core.settings import Settings
from antiphon.llama.context import Context
from antiphon.services.crash_marker import CrashMarker
from tests.support.conversations import conversation
from tests.support.models import write_tiny_model

SMALL = LoadOptions(pool_cells=512)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (LoadOptions(pool_cells=10), "10 cells is not possible. Choose from 256 to 4,194,304"),
        (LoadOptions(sequences=257), "257 sequence IDs are not possible. Choose from 1 to 256"),
        (LoadOptions(sequences=0), "from 1 to 256"),
        (LoadOptions(threads=0), "from 1 to 512"),
    ],
)
def test_a_bad_count_is_refused_with_the_allowed_range(app, tiny_model, options, message):
    with pytest.raises(AntiphonError, match=message) as refusal:
        app.run(app.models.load(tiny_model("spm"), options))
    assert refusal.value.problem.fix is Fix.LOAD_OPTIONS


def test_an_unknown_architecture_is_named(app, tmp_path):
    path = write_tiny_model(tmp_path / "m.gguf", "spm", metadata={"general.architecture": "zebra"})
    with pytest.raises(AntiphonError, match="architecture “zebra”"):
        app.run(app.models.load(path, SMALL))


def test_a_file_is_tried_in_a_child_once_and_again_when_it_changes(
    app, tiny_model, tmp_path, monkeypatch
):
    path, called, call = tmp_path / "m.gguf", [], ChildProcess.call
    shutil.copy(tiny_model("spm"), path)

    def counted(child, function, *arguments, **options):
        called.append(function.__name__)
        return call(child, function, *arguments, **options)

    monkeypatch.setattr(ChildProcess, "call", counted)
    for trials, changed_at in ((1, 1), (1, 1), (2, 2)):
        os.utime(path, (changed_at, changed_at))
        app.run(app.models.load(path, SMALL))
        app.run(app.models.unload(path))
        assert called.count("without_debugger") == trials


def test_callers_share_a_load_and_cancelling_it_tells_them_all(app, tiny_model, monkeypatch):
    path, go_on = tiny_model("spm"), threading.Event()
    monkeypatch.setattr("antiphon.services.loaded_models.check_chat_model", lambda _: go_on.wait())
    waiters = [asyncio.ensure_future(app.models.load(path, SMALL)) for _ in range(3)]
    app.wait(lambda: path in app.models.loading)
    waiters[0].cancel()
    app.models.cancel_load(path)
    go_on.set()
    for waiter in waiters[1:]:
        with pytest.raises(WorkCancelled):
            app.run(waiter)
    assert not app.models.loaded and not app.models.loading
    assert app.run(app.models.load(path, SMALL)).shape.cells == 512


def test_unloading_ends_a_reply_and_keeps_its_text(app, tiny_model, gate):
    gate.hold()
    path, updates = tiny_model("llama"), []
    app.run(app.models.load(path, LoadOptions(pool_cells=4096)))
    app.inference.updated.connect(updates.append)
    prompt = app.run(app.inference.prepare(path, conversation("Hi")))
    app.inference.submit("tab", prompt, Sampling(seed=1))
    app.wait(lambda: any(update.text for update in updates))
    app.run(app.models.unload(path))
    app.wait(lambda: updates[-1].stop_reason is StopReason.CANCELLED)


def test_models_of_a_process_that_died_are_remembered_once(tmp_path):
    crash = (
        "import os, pathlib; from antiphon.services.crash_marker import CrashMarker; "
        f"CrashMarker(pathlib.Path({str(tmp_path)!r})).note(['model.gguf']); os._exit(1)"
    )
    subprocess.run([sys.executable, "-c", crash], check=False)
    marker = CrashMarker(tmp_path)
    marker.note([tmp_path / "ours.gguf"])
    assert [path.name for path in marker.take_crashed()] == ["model.gguf"]
    assert not marker.take_crashed()


@pytest.mark.parametrize("hindrance", [None, "battery", "switched off", "not loaded"])
def test_prefill_ahead_runs_only_when_it_may(app, tiny_model, monkeypatch, qtbot, hindrance):
    path, steps = tiny_model("spm"), []
    battery = SimpleNamespace(power_plugged=hindrance != "battery")
    monkeypatch.setattr("psutil.sensors_battery", lambda: battery)
    if hindrance != "not loaded":
        app.run(app.models.load(path, SMALL))
    app.inference.apply(Settings(prefill_ahead=hindrance != "switched off"))
    app.engine.reported.connect(lambda report: steps.extend(report.steps))
    app.inference.warm("tab", path, conversation("A draft that is still being typed"))
    if hindrance is None:
        assert app.wait(lambda: steps)[0].shares[0].owner == "tab"
    else:
        qtbot.wait(700)
        assert not steps and (path in app.models.loaded) == (hindrance != "not loaded")


def test_a_chat_deleted_while_its_draft_is_prepared_is_not_warmed(app, tiny_model, monkeypatch):
    path, steps, preparing, go_on = tiny_model("spm"), [], threading.Event(), threading.Event()

    def slow_battery():
        preparing.set()
        go_on.wait()

    monkeypatch.setattr("psutil.sensors_battery", slow_battery)
    app.run(app.models.load(path, SMALL))
    app.engine.reported.connect(lambda report: steps.extend(report.steps))
    app.inference.warm("deleted", path, conversation("A draft that is still being typed"))
    app.wait(preparing.is_set)
    app.inference.warm("next", path, conversation("Another draft in another tab"))
    app.inference.forget("deleted")
    go_on.set()
    assert app.wait(lambda: steps)[0].shares[0].owner == "next"


def test_only_the_engine_thread_outlives_its_computing(app, tiny_model, monkeypatch):
    threads, decode = [], Context.decode

    def noted(context, runs):
        threads.append(threading.current_thread())
        return decode(context, runs)

    monkeypatch.setattr(Context, "decode", noted)
    app.run(app.models.load(tiny_model("spm"), SMALL))
    assert threads and not any(thread.is_alive() for thread in threads)
