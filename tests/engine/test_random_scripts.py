"""Random use of a small pool on the fake backend."""

import tempfile
from pathlib import Path

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule

from antiphon.core.batch import DecodeResult
from antiphon.core.chat import StopReason
from antiphon.core.model import MemoryFamily
from antiphon.core.request import Priority
from antiphon.engine import commands
from tests.support.fake_backend import FakeBackend, expected_reply
from tests.support.rig import Rig

CELLS = 160
owners = st.sampled_from("abcdef")
texts = st.builds(lambda token, length: [token] * length, st.integers(1, 3), st.integers(1, 45))
reply_lengths = st.sampled_from([1, 5, 30, 70, None])
timeouts = st.sampled_from([None, None, 3.0])


class Tabs(RuleBasedStateMachine):
    rig = None

    @initialize(family=st.sampled_from([MemoryFamily.PLAIN, MemoryFamily.HYBRID]))
    def load(self, family):
        self.folder = tempfile.TemporaryDirectory()
        self.rig = Rig(FakeBackend(CELLS, 3, family, batch_tokens=24), Path(self.folder.name))
        self.latest = {}

    def history(self, owner):
        return self.latest[owner].all_tokens[: CELLS - 50] if owner in self.latest else []

    def submit(self, owner, history, text, max_tokens, **request):
        prompt = self.rig.prompt(history + text, [len(history), len(history + text) - 1])
        self.latest[owner] = self.rig.send(owner, prompt, max_tokens, **request)

    @rule(
        owner=owners,
        text=texts,
        max_tokens=reply_lengths,
        wait=timeouts,
        run=timeouts,
        priority=st.sampled_from(Priority),
    )
    def send(self, owner, text, max_tokens, wait, run, priority):
        request = {"wait_timeout_s": wait, "run_timeout_s": run, "priority": priority}
        self.submit(owner, self.history(owner), text, max_tokens, **request)

    @rule(text=texts, max_tokens=reply_lengths)
    def send_to_all(self, text, max_tokens):
        for owner in "abcd":
            self.submit(owner, self.history(owner), text, max_tokens)

    @rule(owner=owners, kept=st.integers(0, CELLS), text=texts, max_tokens=reply_lengths)
    def edit(self, owner, kept, text, max_tokens):
        self.submit(owner, self.history(owner)[:kept], text, max_tokens)

    @rule(source=owners, owner=owners, kept=st.integers(0, CELLS), text=texts)
    def fork(self, source, owner, kept, text):
        self.submit(owner, self.history(source)[:kept], text, 20)

    @precondition(lambda self: self.latest)
    @rule(data=st.data())
    def stop(self, data):
        self.rig.stop(self.latest[data.draw(st.sampled_from(sorted(self.latest)))])

    @rule(owner=owners, command=st.sampled_from([commands.Release, commands.Forget]))
    def close(self, owner, command):
        self.rig.post(command(owner))

    @rule(owner=owners, keep=st.booleans())
    def keep_warm(self, owner, keep):
        self.rig.post(commands.KeepWarm(owner, keep))

    @rule(owner=owners, text=texts)
    def type_a_draft(self, owner, text):
        self.rig.post(commands.Warm(owner, self.rig.prompt(self.history(owner) + text)))

    @rule(seconds=st.sampled_from([2, 30]))
    def let_time_pass(self, seconds):
        self.rig.now += seconds

    @rule()
    def run_out_of_window_cells(self):
        self.rig.backend.next_results[:] = [DecodeResult.NO_ROOM]

    @rule(steps=st.sampled_from([1, 3, 12, 60]))
    def run(self, steps):
        for _ in range(steps):
            self.step_and_audit()

    @invariant()
    def step_and_audit(self):
        rig = self.rig
        rig.step()
        slots, ledger = list(rig.pool.slots), rig.pool.memory.ledger
        assert ledger.used == rig.backend.used_cells
        assert len({slot.id for slot in slots}) == len(slots) <= 3
        held = {slot.id: slot.tokens for slot in slots}
        for sequence_id in range(3):
            assert rig.backend.held_tokens(sequence_id) == held.get(sequence_id, [])
            assert ledger.length(sequence_id) == len(held.get(sequence_id, []))
        for job in rig.pool.roster.jobs:
            assert job.slot is (rig.pool.slots.get(job.owner) if job.is_running else None)
            assert job.is_running or job.waiting_for

    def teardown(self):
        if self.rig is None:
            return
        try:
            self.rig.settle()
            self.step_and_audit()
            for sent in self.rig.sent.values():
                assert sent.ends == [sent.last]
                assert sent.last.stop_reason is not StopReason.FAILED
                assert sent.tokens == expected_reply(sent.request.prompt.tokens, len(sent.tokens))
            assert all(sampler.closed == 1 for sampler in self.rig.backend.samplers)
        finally:
            self.rig.close()
            self.folder.cleanup()


TestTabs = Tabs.TestCase
TestTabs.settings = settings(max_examples=80, stateful_step_count=40)
