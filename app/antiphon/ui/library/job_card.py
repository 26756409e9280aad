"""One download, import or quantization, with the buttons that its state allows."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame, QHBoxLayout, QVBoxLayout

from antiphon.core.progress import Stage
from antiphon.library.hub.meter import Transferred
from antiphon.library.orders import Task
from antiphon.services.library.job_queue import Job, JobQueue, JobState
from antiphon.ui.figures import byte_size
from antiphon.ui.library.words import button
from antiphon.ui.notice import problem_text
from antiphon.ui.plain_text import plain_label
from antiphon.ui.progress_row import ProgressRow
from antiphon.ui.theme import set_role

_CANNOT_PAUSE = (Stage.CONVERTING, Stage.QUANTIZING)


class JobCard(QFrame):
    use_requested = Signal(object)  # Path

    def __init__(self, queue: JobQueue, job: Job) -> None:
        super().__init__()
        set_role(self, "card")
        self.job = job
        self.row = ProgressRow()
        self.cancel_button = self.row.cancel_button
        self.cancel_button.setAutoDefault(False)
        self.cancel_button.clicked.connect(lambda: queue.remove(job))
        self.status = plain_label(role="muted", wrap=True)
        self.pause_button = button(self.tr("Pause"), lambda: queue.pause(job))
        self.resume_button = button("", lambda: queue.add(job.order))
        self.use_button = button(
            self.tr("Use this model"), lambda: self.use_requested.emit(job.result), "primary"
        )
        text = QVBoxLayout()
        text.setSpacing(5)
        text.addWidget(self.row)
        text.addWidget(self.status)
        line = QHBoxLayout(self)
        line.setContentsMargins(14, 12, 14, 12)
        line.addLayout(text, 1)
        for each in (self.use_button, self.pause_button, self.resume_button, self.cancel_button):
            line.addWidget(each)
        self.refresh()

    def refresh(self) -> None:
        job, state = self.job, self.job.state
        if job.progress:
            self.row.show_progress(job.name, job.progress)
        if state != JobState.RUNNING:
            self.row.label.setText(job.name)
            self.row.show()
        has_share = bool(job.progress and job.progress.fraction is not None)
        is_stopped = state in (JobState.PAUSED, JobState.FAILED)
        self.row.bar.setVisible(state == JobState.RUNNING or (is_stopped and has_share))
        self.status.setText(self._status())
        role = "danger" if job.problem else "muted"
        if self.status.property("role") != role:
            set_role(self.status, role)
        is_making = bool(job.progress and job.progress.stage in _CANNOT_PAUSE)
        self.pause_button.setVisible(
            job.is_active and job.order.task != Task.QUANTIZE and not is_making
        )
        self.resume_button.setVisible(is_stopped)
        self.resume_button.setText(self.tr("Try again") if job.problem else self.tr("Resume"))
        self.use_button.setVisible(state == JobState.DONE)
        self.cancel_button.setText(
            self.tr("Clear") if job.state == JobState.DONE else self.tr("Cancel")
        )

    def _status(self) -> str:
        job, facts = self.job, []
        if job.problem:
            return problem_text(job.problem)
        if job.state == JobState.DONE:
            return self.tr("Ready")
        if job.state != JobState.RUNNING:
            facts.append(self.tr("Waiting its turn") if job.is_active else self.tr("Paused"))
        if isinstance(moved := job.progress, Transferred):
            done, total = byte_size(moved.done_bytes), byte_size(moved.total_bytes)
            facts.append(self.tr("{done} of {total}").format(done=done, total=total))
            if job.state == JobState.RUNNING:
                facts += self._pace(moved)
        elif job.held_bytes and job.state != JobState.RUNNING:
            facts.append(self.tr("{done} so far").format(done=byte_size(job.held_bytes)))
        return " · ".join(facts) or job.order.source

    def _pace(self, moved: Transferred) -> list[str]:
        if moved.is_retrying:
            return [self.tr("Interrupted, trying again…")]
        if (seconds := moved.seconds_left) is None:
            return [self.tr("Waiting for the server…")] if moved.fraction != 1 else []
        minutes = round(seconds / 60)
        if seconds < 90:
            left = self.tr("{seconds:.0f} s left").format(seconds=seconds)
        elif minutes < 60:
            left = self.tr("{minutes} min left").format(minutes=minutes)
        else:
            left = self.tr("{hours} h {minutes} min left")
            left = left.format(hours=minutes // 60, minutes=minutes % 60)
        return [self.tr("{size}/s").format(size=byte_size(round(moved.bytes_per_s))), left]
