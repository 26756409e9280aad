"""The plots of the last minutes."""

from collections.abc import Iterator

from PySide6.QtWidgets import QGridLayout

from antiphon.services.telemetry_history import History
from antiphon.ui.dashboard.board.card import Card
from antiphon.ui.dashboard.board.plot import Measure, Plot
from antiphon.ui.dashboard.board.timeline import Timeline
from antiphon.ui.dashboard.words import clock_time, duration, percent
from antiphon.ui.figures import byte_size
from antiphon.ui.theme import Theme

_COLUMNS = 4


class PlotsCard(Card):
    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self.name(self.tr("The last minutes"))
        self.plots = [Plot(theme, measure) for measure in self._measures()]
        grid = QGridLayout()
        grid.setHorizontalSpacing(18)
        grid.setVerticalSpacing(6)
        for number, plot in enumerate(self.plots):
            grid.addWidget(plot, *divmod(number, _COLUMNS))
        self.column.addLayout(grid, 1)

    def show_history(self, history: History) -> None:
        timeline = Timeline(samples := history.recent())
        for plot in self.plots:
            plot.show_timeline(timeline)
        if samples:
            start, end = clock_time(samples[0].start), clock_time(samples[-1].end)
            summary = self.tr(
                "Times are median · 95th percentile.  {start} to {end}, with rests shortened."
            )
            self.summary.setText(summary.format(start=start, end=end))

    def _measures(self) -> Iterator[Measure]:
        speed = self.tr("{:,.0f} tok/s").format
        yield Measure(self.tr("Decode"), lambda sample: [sample.generated_per_s], speed)
        yield Measure(self.tr("Prefill"), lambda sample: [sample.prefilled_per_s], speed)
        yield Measure(self.tr("Pool use"), lambda s: [*s.pool_use.values()], percent, least=1)
        yield Measure(
            self.tr("Memory"), lambda s: [s.process_bytes], lambda size: byte_size(int(size))
        )
        yield Measure(self.tr("Step"), lambda sample: sample.step_s or (), duration)
        yield Measure(
            self.tr("Queue wait"), lambda sample: sample.wait_s or (), duration, least=0.1
        )
        yield Measure(self.tr("Whole request"), lambda sample: sample.request_s or (), duration)
        yield Measure(self.tr("Queue length"), lambda sample: [sample.queued], "{:,.0f}".format)
