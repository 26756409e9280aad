"""The timeline of decode steps, with its key."""

from antiphon.services.telemetry import Telemetry
from antiphon.ui.dashboard.board.card import Card
from antiphon.ui.dashboard.board.legend import Legend, Mark
from antiphon.ui.dashboard.owners import Owners
from antiphon.ui.dashboard.step_strip import StepStrip
from antiphon.ui.dashboard.words import step_text
from antiphon.ui.theme import Theme


class StepsCard(Card):
    def __init__(self, theme: Theme, owners: Owners) -> None:
        super().__init__()
        self.name(self.tr("Decode steps"))
        self.strip = StepStrip(theme, owners, pitch=8)
        meanings = {
            Mark.SOLID: self.tr("decode"),
            Mark.PALE: self.tr("prefill"),
            Mark.THIN: self.tr("draft"),
        }
        self.column.addWidget(self.strip, 1)
        self.column.addWidget(Legend(theme, meanings, self.tr("Logarithmic heights")))

    def show_steps(self, telemetry: Telemetry) -> None:
        self.strip.show_steps(telemetry)
        if telemetry.steps:
            self.summary.setText(step_text(telemetry.steps[-1]))
