from pathlib import Path

import pytest

from antiphon.core.model import MemoryFamily, PoolShape
from antiphon.core.report import DecodeStep, PoolSnapshot, StepReport, StepShare
from antiphon.services.telemetry import KEPT_SPEEDS, KEPT_STEPS, Telemetry

MODEL = Path("model.gguf")
IDLE = StepReport(
    pools=(PoolSnapshot(MODEL, PoolShape(MemoryFamily.PLAIN, 256, 2, 64, 256, 1), 0, (), ()),)
)


def decode(telemetry, steps, start=0.0):
    """Eight steps a second, each with two generated tokens and a chunk of a prompt."""
    shares = (StepShare("a", 0, 0, 1), StepShare("b", 1, 0, 1), StepShare("c", 2, 64, 0))
    for number in range(steps):
        telemetry.record(StepReport(steps=(DecodeStep(MODEL, start + number / 8, 1 / 8, shares),)))


def test_speed_counts_generated_tokens_and_leaves_rests_out():
    telemetry = Telemetry()
    decode(telemetry, 8)
    telemetry.record(IDLE)
    telemetry.record(IDLE)
    decode(telemetry, 4, start=1000)
    assert list(telemetry.speeds) == pytest.approx([16, 16, 0, 16])


def test_history_is_bounded():
    telemetry = Telemetry()
    decode(telemetry, 2000)
    assert (len(telemetry.steps), len(telemetry.speeds)) == (KEPT_STEPS, KEPT_SPEEDS)
