import shutil
import subprocess
import sys
import time
from contextlib import ExitStack

import pytest

from antiphon.cli.single_window import SingleWindow
from antiphon.core.errors import AntiphonError
from antiphon.storage.settings_file import load_settings

COMMAND = [sys.executable, "-m", "antiphon"]
FILE_OPEN_EVENTS = """
from PySide6.QtGui import QFileOpenEvent
from antiphon.cli.qt_process import start_qt

qt = start_qt()
qt.sendEvent(qt, QFileOpenEvent("/early.gguf"))
qt.open_files_with(lambda path: print(path.name))
qt.sendEvent(qt, QFileOpenEvent("/late.gguf"))
"""


@pytest.fixture
def launch():
    with ExitStack() as running:

        def start(*arguments, **options):
            process = running.enter_context(subprocess.Popen([*COMMAND, *arguments], **options))
            running.callback(process.kill)
            return process

        yield start


def wait_until_loaded(folders, model, process):
    while load_settings(folders)[0].recent_models[:1] != (model,):
        assert process.poll() is None
        time.sleep(0.05)


def test_of_two_launches_one_stays_and_takes_later_files(launch, folders, tiny_model, tmp_path):
    both = [launch(), launch()]
    while all(process.poll() is None for process in both):
        time.sleep(0.05)
    [window] = [process for process in both if process.poll() is None]
    assert {process.returncode for process in both} == {0, None}

    model = shutil.copyfile(tiny_model("spm"), tmp_path / "模型 é.gguf")
    assert launch(model.name, cwd=tmp_path).wait() == 0
    wait_until_loaded(folders, model, window)

    window.kill()
    window.wait()
    wait_until_loaded(folders, tiny_model("spm"), launch(tiny_model("spm")))


def test_each_data_folder_has_its_own_window(qapp, tmp_path):
    windows = []
    for name in "ab":
        (tmp_path / name).mkdir()
        windows.append(SingleWindow(tmp_path / name))
    assert all(window.claim_or_hand_over(None) for window in windows)


def test_a_window_that_does_not_answer_is_reported(qapp, tmp_path):
    hung = SingleWindow(tmp_path)
    assert hung.claim_or_hand_over(None)
    with pytest.raises(AntiphonError, match="does not answer"):
        SingleWindow(tmp_path).claim_or_hand_over(None, patience_s=1.5)
    hung.close()
    assert SingleWindow(tmp_path).claim_or_hand_over(None)


def test_a_lock_that_a_crash_left_empty_is_cleared(qapp, tmp_path):
    (tmp_path / "window.lock").touch()
    assert SingleWindow(tmp_path).claim_or_hand_over(None)


def test_files_that_macos_sends_are_opened_even_if_early():
    shown = subprocess.check_output([sys.executable, "-c", FILE_OPEN_EVENTS], text=True)
    assert shown.split() == ["early.gguf", "late.gguf"]
