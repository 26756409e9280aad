import io
import json
import subprocess
import sys

import pytest

from antiphon.cli.main import main
from antiphon.library.header import check_chat_model
from tests.support.checkpoints import write_checkpoint
from tests.support.library import write_gguf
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


@pytest.fixture
def models(capsys):
    def run(*arguments):
        status = main(["models", *map(str, arguments)])
        return status, *capsys.readouterr()

    return run


def test_list_gives_one_object_for_each_model(models, tmp_path, folders):
    write_gguf(folders.models / "own.gguf")
    good = write_gguf(tmp_path / "disk/good.gguf", {"general.architecture": "a\x1b[2J"})
    (tmp_path / "disk/empty.gguf").touch()
    status, out, _ = models("list", "--folder", good.parent, "--json")
    empty, usable = json.loads(out)
    assert (status, empty["name"], empty["size_bytes"]) == (0, "empty", 0)
    assert "is empty" in empty["error"]
    expected = {"name": "good", "path": str(good), "size_bytes": good.stat().st_size, "error": None}
    assert expected.items() <= usable.items()
    table = models("list", "--folder", good.parent)[1]
    assert len(table.splitlines()) == 3 and "\x1b" not in table
    assert models("list")[1].splitlines()[1].split()[:2] == ["own", "llama"]
    assert models("list", "--folder", tmp_path / "absent")[:2] == (1, "")


def test_info_shows_metadata_and_fails_for_a_broken_file(models, folders):
    write_gguf(folders.models / "a.gguf", {"llama.rope.freq_base": float("inf")})
    assert "llama.context_length  4096" in models("info", "a")[1]
    metadata = json.loads(models("info", "a", "--json")[1])["metadata"]
    assert metadata["llama.rope.freq_base"] == "Infinity"
    (folders.models / "a.gguf").write_text("text")
    status, _, error = models("info", "a")
    assert status == 1 and "not a GGUF" in error


def test_pull_lists_fails_discards_and_downloads(models, gguf_hub, folders):
    assert "small-Q8_0.gguf    recommended" in models("pull", "owner/small", "--list")[1]
    gguf_hub.faults = ["drop", "busy", "busy"]
    assert models("pull", "owner/small:Q4_K_M")[0] == 1
    assert list(folders.models.rglob("*.part"))
    models("pull", "owner/small", "--discard")
    assert not list(folders.models.rglob("*.part"))
    status, out, error = models("pull", f"{gguf_hub.url}/owner/small/blob/main/small-Q4_K_M.gguf")
    assert (status, out) == (0, f"{folders.models / 'owner/small/small-Q4_K_M.gguf'}\n")
    assert "Downloading 100%" in error


def test_quantize_prints_the_new_path(models, tiny_model, folders):
    status, out, error = models("quantize", tiny_model("spm"), "--quant", "q4_0")
    assert (status, out) == (0, f"{folders.models / 'tiny-spm-Q4_0.gguf'}\n")
    assert "Quantizing  100%" in error


def test_remove_asks_first_and_leaves_other_apps_files(
    models, folders, user_home, trash, monkeypatch
):
    own = write_gguf(folders.models / "own.gguf")
    theirs = write_gguf(user_home / ".lmstudio/models/a/b/theirs.gguf")
    for answer in ("", "n\n", "y\n"):
        assert own.exists()
        monkeypatch.setattr(sys, "stdin", io.StringIO(answer))
        assert models("remove", "own")[0] == (answer != "y\n")
    assert "Forgot theirs" in models("remove", "theirs")[1]
    assert (theirs.exists(), list(trash.iterdir())) == (True, [trash / "own.gguf"])
    assert json.loads(models("list", "--json")[1]) == []
