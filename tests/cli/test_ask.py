import subprocess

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
