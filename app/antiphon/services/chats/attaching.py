"""Reading files into a draft."""

import asyncio
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import partial
from itertools import count
from pathlib import Path

from PySide6.QtCore import QBuffer, QObject, Signal
from PySide6.QtGui import QImage, QImageWriter

from antiphon.core.chat import Attachment
from antiphon.core.errors import AntiphonError
from antiphon.core.picture_files import check_size
from antiphon.core.progress import Progress, Watch
from antiphon.services.chats.draft import Draft
from antiphon.services.workers import Workers
from antiphon.storage.attachments.document import Document
from antiphon.storage.attachments.reader import picture_document, read_document


@dataclass(frozen=True, slots=True)
class Excerpt:
    """The pages of a document that are attached, both ends included."""

    document: Document
    first_page: int
    last_page: int

    @property
    def attachment(self) -> Attachment:
        return self.document.attachment(self.first_page, self.last_page)

    @property
    def blank_pages(self) -> list[int]:
        return [n for n in self.document.blank_pages if self.first_page <= n <= self.last_page]


class Attaching(QObject):
    # The files being read, or their progress.
    changed = Signal()
    # (Excerpt)
    attached = Signal(object)
    # (Problem)
    failed = Signal(object)
    removed = Signal()

    def __init__(self, draft: Draft, workers: Workers) -> None:
        super().__init__()
        self.draft = draft
        # Each file's fraction read, where that is known.
        self.reading: dict[Path, float | None] = {}
        self.workers = workers
        self._tasks: dict[Path, asyncio.Task[None]] = {}
        self._excerpts: dict[Attachment, Excerpt] = {}
        # Files arrive in the order given, and a hundred of them do not occupy every worker.
        self._one_at_a_time = asyncio.Lock()
        draft.attachments_changed.connect(self._forget_removed)

    def attach_files(self, paths: Iterable[Path]) -> None:
        for path in paths:
            if path not in self._tasks:
                self._start(path, partial(read_document, path))
        self.changed.emit()

    def attach_image(self, name: str, image: QImage) -> None:
        taken = {each.name for each in self.draft.attachments} | set(map(str, self.reading))
        name = next(each for number in count(1) if (each := f"{name} {number}") not in taken)
        self._start(Path(name), lambda _watch: _read_image(name, image))
        self.changed.emit()

    def attach_text(self, name: str, text: str) -> None:
        self._attach(Document(name, (text,)))

    def cancel(self, *paths: Path) -> None:
        for path in paths:
            self._tasks[path].cancel()

    def remove(self, attachment: Attachment) -> None:
        self.draft.set_attachments(tuple(a for a in self.draft.attachments if a != attachment))
        self.removed.emit()

    def excerpt_of(self, attachment: Attachment) -> Excerpt:
        """A draft from an earlier run has its text but no longer its pages."""
        whole = Excerpt(Document(attachment.name, (attachment.text,)), 1, 1)
        return self._excerpts.get(attachment, whole)

    def choose_pages(self, attachment: Attachment, first: int, last: int) -> Attachment:
        excerpt = replace(self.excerpt_of(attachment), first_page=first, last_page=last)
        chosen = excerpt.attachment
        self._excerpts[chosen] = excerpt
        swapped = (chosen if a == attachment else a for a in self.draft.attachments)
        self.draft.set_attachments(tuple(dict.fromkeys(swapped)))
        return chosen

    def _start(self, path: Path, read: Callable[[Watch], Document]) -> None:
        self.reading[path] = None
        self._tasks[path] = self.workers.spawn(self._read(path, read))
        self._tasks[path].add_done_callback(partial(self._done, path))

    async def _read(self, path: Path, read: Callable[[Watch], Document]) -> None:
        async with self._one_at_a_time:
            try:
                document = await self.workers.run_watched(read, partial(self._progress, path))
            except AntiphonError as error:
                self.failed.emit(error.problem)
            else:
                self._attach(document)

    def _attach(self, document: Document) -> None:
        excerpt = Excerpt(document, 1, len(document.pages))
        if (attachment := excerpt.attachment) not in self.draft.attachments:
            self._excerpts[attachment] = excerpt
            self.draft.set_attachments((*self.draft.attachments, attachment))
            self.attached.emit(excerpt)

    def _progress(self, path: Path, progress: Progress) -> None:
        if path in self.reading:
            self.reading[path] = progress.fraction
            self.changed.emit()

    def _done(self, path: Path, _task: asyncio.Task[None]) -> None:
        del self.reading[path], self._tasks[path]
        self.changed.emit()

    def _forget_removed(self) -> None:
        kept = self.draft.attachments
        self._excerpts = {a: excerpt for a, excerpt in self._excerpts.items() if a in kept}


def _read_image(name: str, image: QImage) -> Document:
    check_size(image.width(), image.height(), name)
    file = QBuffer()
    writer = QImageWriter(file, b"png")
    writer.setCompression(0)  # It is unpacked again at once.
    writer.write(image)
    return picture_document(name, bytes(file.data().data()))
