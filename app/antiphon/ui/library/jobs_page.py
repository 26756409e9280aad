"""The queue of downloads, imports and quantizations."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QScrollArea, QVBoxLayout, QWidget

from antiphon.services.library.job_queue import Job, JobQueue
from antiphon.ui.library.job_card import JobCard
from antiphon.ui.plain_text import plain_label
from antiphon.ui.theme import set_role


class JobsPage(QScrollArea):
    use_requested = Signal(object)  # Path

    def __init__(self, queue: JobQueue) -> None:
        super().__init__()
        self._queue = queue
        self.cards: dict[Job, JobCard] = {}
        self.empty = plain_label(
            self.tr("Nothing is downloading. Find a model under Discover."), "muted"
        )
        self.empty.setAlignment(Qt.AlignmentFlag.AlignCenter)
        content = QWidget()
        set_role(content, "surface")
        self._column = QVBoxLayout(content)
        self._column.setContentsMargins(0, 0, 0, 0)
        self._column.setSpacing(8)
        self._column.addWidget(self.empty, 1)
        self._column.addStretch()
        self.setWidget(content)
        self.setWidgetResizable(True)
        queue.changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        jobs = self._queue.jobs.values()
        for job in self.cards.keys() - set(jobs):
            gone = self.cards.pop(job)
            gone.hide()
            gone.deleteLater()
        for job in jobs:
            if job not in self.cards:
                self._add(job)
            self.cards[job].refresh()
        self.empty.setVisible(not jobs)

    def _add(self, job: Job) -> None:
        card = self.cards[job] = JobCard(self._queue, job)
        card.use_requested.connect(self.use_requested)
        self._column.insertWidget(self._column.count() - 1, card)
