import json
import logging
import os
import signal
import subprocess
import sys
import time
from importlib.metadata import version
from pathlib import Path

import pytest
from PySide6.QtGui import QImage

from antiphon.cli.four_tabs import shared_steps
from antiphon.cli.logs import logging_to
from antiphon.core.report import DecodeStep, StepShare
from antiphon.storage.store import ChatStore

COMMAND = [sys.executable, "-m", "antiphon"]


def antiphon(*arguments, **environment):
    return subprocess.run(
        [*COMMAND, *arguments], capture_output=True, text=True, env=os.environ | environment
    )


@pytest.fixture
def window_process(folders, tiny_model):
    """`antiphon MODEL.gguf`, once it has loaded the model and saved a layout with a tab."""
    command = [*COMMAND, tiny_model("llama")]
    with ChatStore(folders) as store, subprocess.Popen(command, stderr=subprocess.PIPE) as process:
        try:
            while not json.loads(store.window_state() or "{}").get("tabs"):
                assert process.poll() is None, process.stderr.read()
                time.sleep(0.05)
            yield process
        finally:
            process.kill()


def test_version():
    assert antiphon("--version").stdout == f"antiphon {version('antiphon')}\n"


def test_a_mistyped_command_gets_the_usage():
    done = antiphon("modles")
    assert done.returncode == 2
    assert "invalid choice: 'modles'" in done.stderr


@pytest.mark.parametrize(
    ("module", "heavy"),
    [
        ("main", {"PySide6", "asyncio", "sqlite3"}),
        ("application", {"llama_cpp", "numpy", "httpx2", "gguf", "pygments", "ziamath"}),
    ],
)
def test_starting_imports_nothing_heavy(module, heavy):
    code = f"import sys, antiphon.cli.{module}; print(*sys.modules)"
    assert not heavy & set(subprocess.check_output([sys.executable, "-c", code], text=True).split())


@pytest.mark.skipif(sys.platform != "linux", reason="Other systems start threads of their own")
def test_numpy_starts_no_threads(monkeypatch):
    monkeypatch.delenv("OPENBLAS_NUM_THREADS", raising=False)
    code = (
        "from antiphon.cli.main import main; main(['chats', 'search', 'a'])\n"
        "import numpy, psutil; print(psutil.Process().num_threads())"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "1\n"


def test_no_display_is_explained():
    done = antiphon(QT_QPA_PLATFORM="absent")
    assert done.returncode == 1
    assert "found no display" in done.stderr


@pytest.mark.parametrize("arguments", [(), ("chats", "search", "a"), ("models", "remove", "a")])
def test_a_data_folder_that_cannot_be_made_is_explained(tmp_path, arguments):
    (tmp_path / "file").touch()
    done = antiphon(*arguments, ANTIPHON_HOME=str(tmp_path / "file" / "home"))
    assert done.returncode == 1
    assert "cannot be made" in done.stderr


def test_the_self_test_passes_and_leaves_only_its_picture(model_q8, tmp_path, folders):
    done = antiphon("self-test", "--model", model_q8, "--screenshot", tmp_path / "out.png")
    assert (done.returncode, done.stderr) == (0, "")
    assert "four tabs streamed together" in done.stdout
    assert not QImage(tmp_path / "out.png").isNull()
    assert not [path for path in folders.data.rglob("*") if path.is_file()]


def test_the_self_test_fails_with_the_reason(tmp_path):
    (tmp_path / "empty.gguf").touch()
    done = antiphon("self-test", "--model", tmp_path / "empty.gguf")
    assert done.returncode == 1
    assert "is empty" in done.stderr


def test_only_steps_that_generate_for_every_tab_count_as_shared():
    def step(**tokens):
        shares = tuple(StepShare(owner, 0, 5, count) for owner, count in tokens.items())
        return DecodeStep(Path(), 0, 1, shares)

    assert shared_steps([step(a=1), step(b=1), step(a=1, b=0), step(a=1, b=1)], "ab") == 1


@pytest.mark.skipif(os.name == "nt", reason="Windows cannot send these to one process")
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_quits_cleanly(window_process, unstarted_app, folders, number):
    window_process.send_signal(number)
    assert (window_process.wait(), window_process.stderr.read()) == (0, b"")
    assert "ERROR" not in (folders.logs / "antiphon.log").read_text("utf-8")
    app = unstarted_app.start()
    app.wait(lambda: app.models.loaded)


def test_after_a_crash_the_model_is_offered_but_not_loaded(window_process, unstarted_app):
    window_process.kill()
    window_process.wait()
    app = unstarted_app.start()
    notice = app.window.loader.notice
    assert "did not close normally" in notice.text()
    app.qtbot.wait(50)
    assert not (app.models.loaded or app.models.loading)
    app.click(notice.button)
    app.wait(lambda: app.models.loaded)


def test_the_log_names_an_exception_but_not_its_text(folders):
    message = "my secret diary"
    with logging_to(folders.log_file):
        try:
            int(message)
        except ValueError:
            logging.getLogger("antiphon.sample").exception("It failed")
    text = (folders.logs / "antiphon.log").read_text("utf-8")
    assert "ValueError" in text
    assert message not in text


def test_shutdown_completes_when_qt_ends_its_own_loop(folders):
    code = (
        "from PySide6.QtCore import QCoreApplication\n"
        "from antiphon.cli.launch import Folders, run_application\n"
        "async def session(application):\n"
        "    await application.start()\n"
        "    QCoreApplication.exit(1)\n"
        "    await application.quit_requested.wait()\n"
        "run_application(Folders.for_user(), session)\n"
    )
    subprocess.run([sys.executable, "-c", code], check=True)
    with ChatStore(folders) as store:
        assert store.window_state()
