import subprocess

from antiphon.library.header import check_chat_model
from tests.support.checkpoints import write_checkpoint
from tests.support.models import ANTIPHON


def run_import(*arguments):
    command = [ANTIPHON, "models", "import", *arguments]
    return subprocess.run(command, capture_output=True, text=True)


def test_import_shows_progress_and_prints_the_path(tmp_path, folders):
    write_checkpoint(tmp_path / "small")
    done = run_import(tmp_path / "small", "--quant", "q8_0")
    path = folders.models / "small-Q8_0.gguf"
    assert (done.returncode, done.stdout.splitlines()) == (0, [str(path)])
    assert "Quantizing  100%" in done.stderr
    assert check_chat_model(path).metadata["general.file_type"] == 7


def test_a_refusal_is_one_line_and_status_1(tmp_path):
    write_checkpoint(tmp_path / "small", architectures=["GPT2LMHeadModel"])
    done = run_import(tmp_path / "small")
    assert (done.returncode, done.stdout) == (1, "")
    [line] = done.stderr.splitlines()
    assert "GPT2LMHeadModel" in line
