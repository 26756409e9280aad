"""One repository's quantizations, with their sizes and whether they fit."""

from contextlib import suppress
from pathlib import Path

from PySide6.QtCore import Qt, QUrl, Signal
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QFrame, QHBoxLayout, QStackedLayout, QVBoxLayout, QWidget

from antiphon.core.errors import AntiphonError
from antiphon.library.file_names import parameter_count
from antiphon.library.hub.meter import Transferred
from antiphon.library.hub.offers import Offer, chosen, offers_in, recommended
from antiphon.library.hub.records import Repository
from antiphon.library.hub.reference import Reference, endpoint
from antiphon.library.orders import Order, Task
from antiphon.library.room import Room
from antiphon.services.library.job_queue import JobState
from antiphon.services.library.library import Library
from antiphon.ui.figures import byte_size
from antiphon.ui.library.table import Cell, Table, TableRow
from antiphon.ui.library.words import button, room_cell, size_cell, token_count
from antiphon.ui.notice import problem_text
from antiphon.ui.plain_text import ElidedLabel, plain_label
from antiphon.ui.theme import Theme, set_role


class RepositoryPanel(QFrame):
    use_requested = Signal(object)  # Path

    def __init__(self, theme: Theme, library: Library) -> None:
        super().__init__()
        set_role(self, "card")
        self._local, self._queue = library.local, library.queue
        self._offers: list[Offer] = []
        self._reference = Reference("")
        self.message = plain_label(role="muted", wrap=True)
        self.message.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.name, self.facts = ElidedLabel(role="heading"), ElidedLabel(role="muted")
        titles = [self.tr("Quantization"), self.tr("Size"), self.tr("Fits here"), self.tr("File")]
        self.table = Table(theme, self.tr("Quantizations"), [*titles, ""], wide_column=3)
        self.note = plain_label(role="muted", wrap=True)
        self.download_button = button("", self._act, "primary")
        self.page_button = button(self.tr("Open its web page"), self._open_page)
        self._pages = QStackedLayout(self)
        self._pages.addWidget(self.message)
        self._pages.addWidget(self._repository_page())
        self.table.current_changed.connect(self._describe_choice)
        self.table.chosen.connect(self.download_button.click)
        self._queue.changed.connect(self._list_offers)
        self._local.changed.connect(self._list_offers)
        self.show_hint()

    def show_hint(self) -> None:
        self.show_message(
            self.tr(
                "Choose a model to see its sizes.\nNothing is asked of Hugging Face until then."
            )
        )

    def show_message(self, text: str) -> None:
        self.message.setText(text)
        self._pages.setCurrentIndex(0)

    def show_repository(self, repository: Repository, reference: Reference) -> None:
        """Raises AntiphonError if it offers no model."""
        self._offers, self._reference = offers_in(repository), reference
        self.name.setText(repository.name)
        facts = [repository.architecture, parameter_count(repository.parameters)]
        if tokens := token_count(repository.trained_tokens):
            facts.append(self.tr("{tokens} context").format(tokens=tokens))
        if repository.license:
            facts.append(self.tr("Licence: {name}").format(name=repository.license))
        if repository.is_gated:
            facts.append(self.tr("Gated: needs your access token"))
        self.facts.setText(" · ".join(filter(None, facts)))
        self._list_offers()
        self.table.select(recommended(self._offers, self._local.memory_bytes))
        if reference.choice:
            with suppress(AntiphonError):
                self.table.select(chosen(self._offers, reference.choice))
        self._pages.setCurrentIndex(1)

    def _repository_page(self) -> QWidget:
        footer = QHBoxLayout()
        footer.addWidget(self.note, 1)
        footer.addWidget(self.page_button)
        footer.addWidget(self.download_button)
        page = QWidget()
        column = QVBoxLayout(page)
        column.setContentsMargins(14, 12, 14, 12)
        column.addWidget(self.name)
        column.addWidget(self.facts)
        column.addWidget(self.table, 1)
        column.addLayout(footer)
        return page

    def _list_offers(self) -> None:
        best = self._offers and recommended(self._offers, self._local.memory_bytes)
        rows = []
        for offer in self._offers:
            room, status = self._local.room_for(offer.size_bytes), self._status(offer)
            if not status and offer == best and room != Room.TOO_LARGE:
                status = self.tr("Recommended")
            cells = [Cell(offer.quant), size_cell(offer.size_bytes), room_cell(room)]
            cells += [
                Cell(offer.name, color="muted"),
                Cell(status, color="danger" if status == self.tr("Failed") else "accent"),
            ]
            rows.append(TableRow(offer, cells))
        if rows != self.table.rows:
            self.table.show_rows(rows)

    def _status(self, offer: Offer) -> str:
        if (job := self._queue.jobs.get(self._order(offer))) and job.is_active:
            if isinstance(job.progress, Transferred):
                return self.tr("Downloading · {share:.0%}").format(share=job.progress.fraction)
            return self.tr("In progress")
        if job and job.problem:
            return self.tr("Failed")
        if job and job.state == JobState.PAUSED:
            return self.tr("Paused")
        return self.tr("Downloaded") if self._local_copy(offer) else ""

    def _local_copy(self, offer: Offer) -> Path | None:
        folder = self._local.folders.models
        path = folder / self._reference.repository / offer.choice
        wanted = path if offer.parts else folder / f"{offer.name}.gguf"
        return wanted if any(m.header and m.path == wanted for m in self._local.models) else None

    def _describe_choice(self) -> None:
        if not isinstance(offer := self.table.current_key(), Offer):
            return
        notes, caption = [], self.tr("Download {size}").format(size=byte_size(offer.size_bytes))
        if not offer.parts:
            caption = self.tr("Download and convert")
            notes.append(self.tr("No GGUF here, so it is made from the safetensors."))
        if len(offer.parts) > 1:
            notes.append(self.tr("Comes in {count} parts.").format(count=len(offer.parts)))
        if offer.projector:
            notes.append(self.tr("Includes the projector that lets it see pictures."))
        job = self._queue.jobs.get(self._order(offer))
        if job and job.problem:
            notes, caption = [problem_text(job.problem)], self.tr("Try again")
        elif self._local_copy(offer):
            caption = self.tr("Use this model")
        elif job and job.state != JobState.DONE:
            caption = self.tr("In progress") if job.is_active else self.tr("Resume")
        self.note.setText(" ".join(notes))
        self.download_button.setText(caption)
        self.download_button.setEnabled(not (job and job.is_active))

    def _order(self, offer: Offer) -> Order:
        """By quantization where that is enough, as a starter's order is."""
        is_alone = [each.quant for each in self._offers].count(offer.quant) == 1
        choice = offer.quant if offer.quant and is_alone else offer.choice
        return Order(Task.PULL, self._reference.repository, choice, self._reference.revision)

    def _open_page(self) -> None:
        """It tells what the model is for, and has the terms of a gated one."""
        QDesktopServices.openUrl(QUrl(f"{endpoint()}/{self._reference.repository}"))

    def _act(self) -> None:
        if not isinstance(offer := self.table.current_key(), Offer):
            return
        if path := self._local_copy(offer):
            self.use_requested.emit(path)
        else:
            self._queue.add(self._order(offer))
