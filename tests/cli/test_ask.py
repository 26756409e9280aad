import json
import subprocess

import pytest

from tests.support.api import command


def ask(model, *arguments, piped=b""):
    line = command("ask", "--model", model, "--context", 512, "--temperature", 0, *arguments)
    return subprocess.run(line, input=piped, capture_output=True)


def test_the_answer_draws_on_standard_input_and_is_all_that_is_written(model_q8, folders):
    piped = "My cat is named Biscuit.\r\n".encode("utf-8-sig")
    done = ask(model_q8, "--max-tokens", 20, "What is my cat's name?", piped=piped)
    assert (done.returncode, done.stderr) == (0, b"")
    assert b"Biscuit" in done.stdout
    assert done.stdout.endswith(b"\n")
    assert not [path for path in folders.kv_cache.rglob("*") if path.is_file()]


def test_no_question_and_too_long_a_one_are_errors(tiny_model):
    for piped, words in ((b" \n", b"no question"), (b"word " * 5000, b"context has room")):
        done = ask(tiny_model("spm"), piped=piped)
        assert (done.returncode, done.stdout) == (1, b"")
        assert words in done.stderr


def test_a_reader_that_leaves_is_no_error(tiny_model):
    line = command("ask", "--model", tiny_model("spm"), "Hello")
    pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(line, **pipes) as process:
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 0)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_each_line_of_a_file_gets_its_own_answer_in_order(model_q8, tmp_path, encoding):
    questions = ["What is the capital of France?", "What\u2019s the capital of Japan?"]
    (file := tmp_path / "list.txt").write_bytes("\r\n\r\n".join(questions).encode(encoding))
    done = ask(model_q8, "--max-tokens", 20, "--questions", file, piped=b"Answer briefly.")
    assert (done.returncode, done.stderr) == (0, b"")
    first, second = map(json.loads, done.stdout.splitlines())
    assert [first["question"], second["question"]] == questions
    assert "Paris" in first["answer"]
    assert "Tokyo" in second["answer"]


def test_an_answer_that_fills_the_context_is_marked_and_the_others_are_kept(model_q8, tmp_path):
    (file := tmp_path / "list.txt").write_text("Tell a long story. " * 96 + "\nSay hello.")
    done = ask(model_q8, "--max-tokens", 20, "--questions", file)
    cut, whole = map(json.loads, done.stdout.splitlines())
    assert (done.returncode, "error" in whole) == (1, False)
    assert cut["answer"]
    assert "filled the context" in cut["error"]
    assert b"1 of 2 answers are incomplete" in done.stderr


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (None, b"cannot be read"),
        (b"", b"no questions"),
        (b"PK\x03\x04" + bytes(range(32)), b"not plain text"),
        (b"Why?\n" * 501, b"501 questions"),
        (b"Why?\n" + b"word " * 1000, b"Question 2 cannot be asked. The prompt has"),
    ],
    ids=["missing", "empty", "binary", "too many", "too long"],
)
def test_a_bad_list_is_refused_before_any_answer(tiny_model, tmp_path, content, words):
    if content is not None:
        (tmp_path / "list").write_bytes(content)
    done = ask(tiny_model("spm"), "--questions", tmp_path / "list")
    assert (done.returncode, done.stdout) == (1, b"")
    assert words in done.stderr


def test_the_disk_cache_keeps_one_copy_of_a_document(tiny_model, tmp_path, folders):
    (file := tmp_path / "list.txt").write_text("Who?\nWhen?\nWhy?")
    for more in (["What?"], ["--questions", file]):
        done = ask(tiny_model("spm"), "--max-tokens", 2, "--disk-cache", *more, piped=b"A text.")
        assert done.returncode == 0
        assert len(list(folders.kv_cache.iterdir())) == 1
