import threading

import pytest

from antiphon.core.chat import StopReason
from antiphon.engine import commands, outbox
from tests.support.fake_backend import expected_reply


def test_quick_steps_are_reported_together_but_a_first_token_and_an_end_at_once(fake_rig):
    rig = fake_rig(gather_s=4)
    rig.backend.on_decode = lambda runs: setattr(rig, "now", rig.now + 1)
    sent = rig.ask("a", [1, 2, 3], 11)
    assert [len(update.tokens) for update in sent.updates] == [1, 4, 4, 2]
    assert sent.tokens == expected_reply([1, 2, 3], 11)
    assert len(rig.steps) == 11


@pytest.mark.injects_faults
def test_a_fault_in_reporting_ends_the_requests_and_not_the_engine(fake_rig, monkeypatch):
    rig, real, faults = fake_rig(), outbox.take_updates, [KeyError()]

    def take_updates(pool, now):
        if faults:
            raise faults.pop()
        rig.post(commands.Quit())
        return real(pool, now)

    monkeypatch.setattr(outbox, "take_updates", take_updates)
    sent = rig.send("a", [1, 2, 3])
    thread = threading.Thread(target=rig.engine.run)
    thread.start()
    thread.join(60)
    assert [end.stop_reason for end in sent.ends] == [StopReason.FAILED]
