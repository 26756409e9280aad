"""The first screen's offers: models already on disk, the best starter that fits, and the demo."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QFrame, QVBoxLayout, QWidget

from antiphon.library.listing import LocalModel
from antiphon.library.room import Room
from antiphon.library.starters import best_starter, starters
from antiphon.services.library.job_queue import Job, JobState
from antiphon.ui.figures import byte_size
from antiphon.ui.library.entrance import LibraryEntrance
from antiphon.ui.library.job_card import JobCard
from antiphon.ui.library.words import button, room_cell, source_name, starter_facts
from antiphon.ui.plain_text import plain_label
from antiphon.ui.rows import Row, RowList
from antiphon.ui.theme import Theme, set_role

_MOST_ON_DISK = 3


class FirstModels(QWidget):
    def __init__(self, theme: Theme, entrance: LibraryEntrance) -> None:
        super().__init__()
        self._local, self._queue = entrance.library.local, entrance.library.queue
        self._notice = entrance.notice
        self.on_disk = RowList(theme, self.tr("Already on this computer"), lines=2)
        self.on_disk.chosen.connect(lambda row: entrance.loader.choice.use(row.key))
        self.starter_name, self._starter_facts = (
            plain_label(role="heading"),
            plain_label(role="muted"),
        )
        self.starter_button = button(
            self.tr("Download and start chatting"),
            lambda: self._queue.add(best_starter(self._local.memory_bytes).order),
            "primary",
        )
        demo = starters()[0]
        caption = self.tr("Quick demo: {name}, {size}")
        self.demo_button = button(
            caption.format(name=demo.name, size=byte_size(demo.download_bytes)),
            lambda: self._queue.add(demo.order),
        )
        self.demo_button.setToolTip(self.tr("Fast on any computer, but too small to rely on."))
        self.job_card: JobCard | None = None
        self._disk_card = _card(plain_label(self.on_disk.accessibleName(), "section"), self.on_disk)
        self._starter_card = _card(
            plain_label(self.tr("Recommended for this computer"), "section"),
            self.starter_name,
            self._starter_facts,
            self.starter_button,
            self.demo_button,
        )
        self._column = QVBoxLayout(self)
        self._column.setContentsMargins(0, 0, 0, 0)
        self._column.setSpacing(10)
        self._column.addWidget(self._disk_card)
        self._column.addWidget(self._starter_card)
        # Not the button: a stray key must not start a download of many gigabytes.
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self._local.changed.connect(self._show_offers)
        self._queue.changed.connect(self._show_download)
        self._queue.finished.connect(self._tell_once)
        self._show_offers()

    def showEvent(self, _event: QShowEvent) -> None:
        self._local.refresh()

    def _show_offers(self) -> None:
        starter = best_starter(self._local.memory_bytes)
        self.starter_name.setText(starter.name)
        self._starter_facts.setText(starter_facts(starter))
        self.demo_button.setVisible(not starter.is_demo)
        usable = sorted((model for model in self._local.models if model.header), key=self._rank)
        self.on_disk.show_rows([self._row(model) for model in usable[:_MOST_ON_DISK]])
        if usable:
            self.on_disk.setFixedHeight(self.on_disk.sizeHintForRow(0) * len(self.on_disk.rows))
        self._disk_card.setVisible(bool(usable))

    def _rank(self, model: LocalModel) -> tuple[bool, int]:
        """The largest that fits comes first."""
        fits = self._local.room_for(model.loaded_bytes) == Room.FITS
        return not fits, -model.size_bytes if fits else model.size_bytes

    def _row(self, model: LocalModel) -> Row:
        detail = " · ".join(filter(None, [model.quant, byte_size(model.size_bytes)]))
        verdict = room_cell(self._local.room_for(model.loaded_bytes)).text
        return Row(
            model.path, model.name, f"{detail} · {source_name(model.source)}", verdict, "cube"
        )

    def _tell_once(self, job: Job) -> None:
        """A failure that its card shows needs no notice above it."""
        if job.problem and self.isVisible() and self.job_card and self.job_card.job is job:
            self._notice.hide()

    def _show_download(self) -> None:
        jobs = (job for job in self._queue.jobs.values() if job.state != JobState.DONE)
        job = max(jobs, key=lambda job: job.state == JobState.RUNNING, default=None)
        if self.job_card and self.job_card.job is not job:
            self.job_card.hide()
            self.job_card.deleteLater()
            self.job_card = None
        if job and not self.job_card:
            self.job_card = JobCard(self._queue, job)
            self._column.addWidget(self.job_card)
        if self.job_card:
            self.job_card.refresh()
        self._starter_card.setVisible(job is None)


def _card(*widgets: QWidget) -> QFrame:
    card = QFrame()
    set_role(card, "card")
    column = QVBoxLayout(card)
    column.setContentsMargins(14, 12, 14, 14)
    for widget in widgets:
        column.addWidget(widget)
    return card
