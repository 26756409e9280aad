import mmap
from dataclasses import replace
from pathlib import Path

import pytest

from antiphon.core.chat import ReplyStats, StopReason
from antiphon.core.model import MemoryFamily, PoolShape
from antiphon.core.report import (
    DecodeStep,
    EventKind,
    PoolEvent,
    PoolSnapshot,
    RequestUpdate,
    SequenceStats,
    StepReport,
    StepShare,
)
from antiphon.core.request import RequestState
from antiphon.services import telemetry_memory
from antiphon.services.telemetry import KEPT_EVENTS, KEPT_OWNERS, KEPT_STEPS, Telemetry
from antiphon.services.telemetry_history import KEPT_SAMPLES, spread_of

MODEL = Path("model.gguf")
POOL = PoolSnapshot(MODEL, PoolShape(MemoryFamily.PLAIN, 256, 2, 64, 256, 1), 0, (), ())
IDLE = StepReport(pools=(POOL,))
UPDATE = RequestUpdate("1", "a", RequestState.GENERATING, ReplyStats(), 0)


@pytest.fixture
def telemetry():
    telemetry = Telemetry(clock=lambda: 0.0)
    telemetry.follow_models({MODEL: None})
    return telemetry


def decode(telemetry, steps, start=0.0):
    """Eight steps a second: two decoded tokens, one of three drafts accepted, and a chunk."""
    shares = (StepShare("a", 0, 0, 1, 3, 1), StepShare("b", 1, 0, 1), StepShare("c", 2, 64, 0))
    updates = (replace(UPDATE, tokens=(1, 2)), replace(UPDATE, tokens=(3,)))
    for number in range(steps):
        step = DecodeStep(MODEL, start + number / 8, 1 / 8, shares)
        telemetry.record(StepReport(updates, (step,)))


def test_speed_counts_accepted_drafts_and_is_not_thinned_by_rests(telemetry):
    decode(telemetry, 9)
    telemetry.record(IDLE)
    telemetry.record(IDLE)
    assert telemetry.speed == 0
    decode(telemetry, 4, start=100)
    samples = telemetry.history.samples
    assert [sample.generated_per_s for sample in samples] == pytest.approx([24, 24, 24, 0, 24])
    assert samples[-1].prefilled_per_s == 512
    assert sum(s.generated_per_s * (s.end - s.start) for s in samples) == pytest.approx(39)
    assert (telemetry.totals.generated_tokens, telemetry.totals.acceptance) == (39, 1 / 3)


def test_the_hit_rate_leaves_out_requests_that_never_read_their_prompt(telemetry):
    assert telemetry.totals.hit_rate is None
    for stats, waited_s in ((ReplyStats(100, 75, 5), 1.0), (ReplyStats(900, 0, 0), 9.0)):
        end = replace(UPDATE, stats=stats, waited_s=waited_s, stop_reason=StopReason.CANCELLED)
        telemetry.record(StepReport((end,), pools=(POOL,)))
    assert telemetry.totals.hit_rate == 0.75
    assert telemetry.history.samples[-1].wait_s == (1.0, 9.0)


def test_savings_add_up_across_a_reload(telemetry):
    for shared in (10, 30):
        telemetry.record(StepReport(pools=(replace(POOL, shared_tokens=shared),)))
    telemetry.follow_models({})
    telemetry.follow_models({MODEL: None})
    telemetry.record(StepReport(pools=(replace(POOL, shared_tokens=5),)))
    assert telemetry.totals.shared_tokens == 35


def test_quantiles_are_values_that_occurred():
    assert spread_of(range(100, 0, -1)) == (50, 95)
    assert spread_of([7]) == (7, 7)
    assert spread_of([]) is None


def test_history_is_bounded(telemetry):
    decode(telemetry, 2000)
    for number in range(1200):
        row = SequenceStats(str(number), 0, None, None, 0, 0, 0, 0.0, False, None)
        event = PoolEvent(MODEL, 0.0, EventKind.EVICTED, row.owner, 1)
        pool = replace(POOL, sequences=(row,), is_working=True)
        telemetry.record(StepReport(events=(event,), pools=(pool,)))
    kept = (telemetry.steps, telemetry.history.samples, telemetry.events, telemetry.last_seen)
    assert list(map(len, kept)) == [KEPT_STEPS, KEPT_SAMPLES, KEPT_EVENTS, KEPT_OWNERS]


def test_average_memory_weighs_each_sample_by_how_long_it_held(monkeypatch):
    sizes, times = iter([100, 500, 500]), iter([0.0, 9.0, 10.0])
    with monkeypatch.context() as patch:
        patch.setattr(telemetry_memory, "process_memory_bytes", sizes.__next__)
        patch.setattr(telemetry_memory, "time", type("Clock", (), {"monotonic": times.__next__}))
        memory = telemetry_memory.ProcessMemory()
        memory.sample()
        memory.sample()
    assert (memory.now, memory.average) == (500, 140)


def test_peak_memory_sees_a_spike_between_samples():
    memory = telemetry_memory.ProcessMemory()
    with mmap.mmap(-1, 64 << 20) as spike:
        spike[:: mmap.PAGESIZE] = b"x" * (len(spike) // mmap.PAGESIZE)
    assert memory.peak() > memory.now + (48 << 20)
