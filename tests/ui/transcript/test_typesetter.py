import re

from antiphon.ui.transcript import source, typesetter
from antiphon.ui.transcript.pacer import application_pacer
from tests.support.transcript import answer


def test_stuck_work_is_killed_and_the_next_is_done(qapp, monkeypatch):
    worker = application_pacer().typesetter
    with monkeypatch.context() as patch:
        patch.setattr(typesetter, "_TIMEOUT_S", 0.1)
        assert worker.submit(re.match, "(a+)+b", "a" * 80).result() is None
    assert worker.submit(len, "abc").result() == 3


def test_text_that_cannot_be_parsed_is_shown_as_typed(reader, monkeypatch):
    monkeypatch.setattr(source, "parse_tail", int)
    reader.show(answer("**word** " * 3000))
    assert reader.text().count("**word**") == 3000
