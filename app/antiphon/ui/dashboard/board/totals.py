"""The few large figures at the top."""

from PySide6.QtWidgets import QHBoxLayout, QVBoxLayout, QWidget

from antiphon.services.telemetry import Telemetry
from antiphon.ui.dashboard.words import percent
from antiphon.ui.plain_text import ElidedLabel, plain_label


class Total(QWidget):
    def __init__(self, name: str) -> None:
        super().__init__()
        self.value = plain_label(role="title")
        self.detail = ElidedLabel(role="muted")
        words = QVBoxLayout()
        words.setSpacing(0)
        words.addWidget(ElidedLabel(name))
        words.addWidget(self.detail)
        row = QHBoxLayout(self)
        row.setContentsMargins(0, 0, 0, 0)
        row.setSpacing(8)
        row.addWidget(self.value)
        row.addLayout(words, 1)

    def show_figure(self, value: str, detail: str) -> None:
        self.value.setText(value)
        self.detail.setText(detail)


class TotalsRow(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.speed = Total(self.tr("tokens a second"))
        self.hits = Total(self.tr("cache hit rate"))
        self.spared = Total(self.tr("tokens not computed"))
        self.drafts = Total(self.tr("drafts accepted"))
        row = QHBoxLayout(self)
        row.setContentsMargins(12, 0, 12, 0)
        for total, share in ((self.speed, 9), (self.hits, 10), (self.spared, 12), (self.drafts, 8)):
            row.addWidget(total, share)

    def show_totals(self, telemetry: Telemetry) -> None:
        totals = telemetry.totals
        generated = self.tr("{count:,} generated").format(count=totals.generated_tokens)
        self.speed.show_figure(f"{telemetry.speed:,.0f}", generated)
        tokens = self.tr("{part:,} of {whole:,} tokens")
        self.hits.show_figure(
            percent(totals.hit_rate),
            tokens.format(part=totals.reused_tokens, whole=totals.prompt_tokens),
        )
        shared, restored = totals.shared_tokens, totals.restored_tokens
        spared = self.tr("{shared:,} shared, {restored:,} restored")
        self.spared.show_figure(
            f"{shared + restored:,}", spared.format(shared=shared, restored=restored)
        )
        self.drafts.show_figure(
            percent(totals.acceptance),
            tokens.format(part=totals.accepted_tokens, whole=totals.draft_tokens),
        )
