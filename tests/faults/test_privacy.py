import logging
import os
import time
from contextlib import suppress

import psutil
import pytest

from antiphon.cli.logs import logging_to
from antiphon.core.errors import AntiphonError
from antiphon.engine.tokens import packed
from tests.faults.driven import SECRET
from tests.faults.driving import driven, events_in


def holders(home, *needles):
    files = {path: path.read_bytes() for path in home.rglob("*") if path.is_file()}
    return {path.name for path, data in files.items() if any(part in data for part in needles)}


def test_a_whole_visit_is_private(tiny_model, tmp_path, monkeypatch):
    monkeypatch.setenv("ANTIPHON_HOME", str(home := tmp_path / "new"))
    monkeypatch.setenv("HF_TOKEN", token := "hf_NotARealToken")
    sockets = []
    with driven("private", tiny_model("spm")) as process:
        # Python's audit events miss Qt's sockets, and those of child processes.
        while process.poll() is None:
            with suppress(psutil.Error):
                for member in (process, *process.children(recursive=True)):
                    sockets += member.net_connections("inet")
            time.sleep(0.02)
        events = events_in(process.stdout)
    assert (process.returncode, sockets, events.get("network")) == (0, [], None)

    if os.name != "nt":
        assert [path for path in (home, *home.rglob("*")) if path.stat().st_mode & 0o077] == []

    log = (home / "logs" / "antiphon.log").read_text("utf-8")
    assert "Started" in log and "ERROR antiphon" not in log
    assert not holders(home / "logs", b"Something to keep", SECRET[::-1].encode())
    assert not holders(home, token.encode())

    def traces(name, text):
        [(_, _, prompt, reply)] = events[name]
        as_json = ",".join(map(str, reply)).encode()
        return holders(home, text.encode(), as_json, packed(reply[:12]), packed(prompt[:-40]))

    kinds = {name.rpartition(".")[2] for name in traces("kept", "Something to keep")}
    assert kinds == {"sqlite", "kv"}
    assert traces("deleted", SECRET) == set()


def test_the_log_leaves_out_what_libraries_and_exceptions_quote(folders):
    from antiphon.llama.binding import log_callback

    own = logging.getLogger("antiphon.sample")
    with logging_to(folders.log_file):
        log_callback(4, f"parse: error parsing grammar: expecting ')' at {SECRET}".encode(), None)
        log_callback(4, f"{SECRET}: root ::= x".replace(":", " ", 1).encode(), None)
        log_callback(4, b"llama_model_load: error loading model: tensor missing", None)
        logging.getLogger("some.library").warning(f"Cannot read {SECRET}")
        own.error("A step failed: %s", ValueError(SECRET))
        with pytest.raises(AntiphonError) as raised:
            try:
                {}[SECRET]
            except KeyError as error:
                raise AntiphonError("Cannot use {text}.", text=SECRET) from error
        own.error("It failed", exc_info=raised.value)
    log = folders.log_file.read_text("utf-8")
    assert SECRET not in log
    for kept in ("parse: ", "tensor missing", "some.library", "ValueError", "KeyError"):
        assert kept in log
