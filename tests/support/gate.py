"""Keeps real replies, or real prompts, unfinished for as long as a test needs.

Held work is only left out of each step. The engine still obeys Stop, admits other requests,
reports and unloads, so a test may end while it holds.
"""

import math
from dataclasses import replace

import pytest

from antiphon.engine.decoder import Decoder


class Gate:
    def __init__(self):
        self.release()

    def hold(self, tokens=8):
        """Every reply waits once it has this many tokens. A larger number lets them go on to it."""
        self._reply_tokens = tokens

    def hold_prompts(self, tokens=0):
        """Every prompt waits once this many of its tokens are computed."""
        self._prompt_tokens = tokens

    def release(self):
        self._reply_tokens = self._prompt_tokens = math.inf

    def room(self, work):
        if work.is_streaming:
            return self._reply_tokens - work.generated
        return self._prompt_tokens - work.computed


@pytest.fixture
def gate(monkeypatch):
    """Open at first. It governs every engine in the test's own process."""
    return installed_gate(monkeypatch)


def installed_gate(monkeypatch):
    gate, real_plan, real_draft = Gate(), Decoder.plan, Decoder.draft

    def plan(decoder, streaming, prefilling, *more):
        room = {work: gate.room(work) for work in (*streaming, *prefilling)}
        free = ([work for work in group if room[work] > 0] for group in (streaming, prefilling))
        planned = real_plan(decoder, *free, *more)
        tokens = {work: min(count, room[work]) for work, count in planned.tokens.items()}
        return replace(planned, tokens=tokens)

    def draft(decoder, planned):
        drafts = real_draft(decoder, planned)
        return {job: guess for job, guess in drafts.items() if len(guess) < gate.room(job)}

    monkeypatch.setattr(Decoder, "plan", plan)
    monkeypatch.setattr(Decoder, "draft", draft)
    return gate
