"""Importing and exporting chats, with progress and a report."""

import asyncio
import os
from collections.abc import Awaitable, Callable, Sequence
from datetime import date
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QMenu, QPlainTextEdit, QWidget

from antiphon.core.errors import AntiphonError, Problem
from antiphon.core.progress import Progress, Stage
from antiphon.library.places.jan import jan_data_folders
from antiphon.library.places.other_apps import lm_studio_homes
from antiphon.services.archive import Archive
from antiphon.services.chat_list import Entry
from antiphon.services.workers import Workers
from antiphon.storage.exports.parts import file_stem
from antiphon.ui.dialogs import FormDialog, ask_for_path, present
from antiphon.ui.notice import Notice, problem_text
from antiphon.ui.progress_row import ProgressRow
from antiphon.ui.sidebar.outline import title_of
from antiphon.ui.theme import Theme

Work = Callable[[Path], Awaitable[None]]


class Transfers(QObject):
    """One at a time: a second waits for the first."""

    def __init__(self, window: QWidget, theme: Theme, archive: Archive, workers: Workers) -> None:
        super().__init__(window)
        self._window, self._archive, self._workers = window, archive, workers
        self._turn = asyncio.Lock()
        self._running: asyncio.Task[None] | None = None
        self._name = ""
        self.notice = Notice(theme)
        self.progress = ProgressRow()
        self.progress.cancel_button.clicked.connect(self._cancel)

    def import_menu(self, parent: QWidget) -> QMenu:
        menu = QMenu(self.tr("Import chats"), parent)
        menu.addAction(self.tr("From a ChatGPT or Antiphon file…"), self.import_file)
        menu.addAction(self.tr("From a folder…"), self.import_folder)
        menu.addSeparator()
        for app, homes, below in (
            ("LM Studio", lm_studio_homes, "conversations"),
            ("Jan", jan_data_folders, "threads"),
        ):
            menu.addAction(
                self.tr("From {app}").format(app=app),
                partial(self._start_app_import, app, homes, below),
            )
        return menu

    def import_file(self) -> None:
        filters = self.tr("Chat exports (*.zip *.json *.jsonl);;All files (*)")
        ask_for_path(self._window, self.tr("Import chats"), filters, self._start_import)

    def import_folder(self) -> None:
        ask_for_path(self._window, self.tr("Import chats"), "", self._start_import)

    def export_everything(self) -> None:
        filters = self.tr("Archive (*.zip)")
        self._export(f"antiphon-{date.today()}.zip", filters, self._export_everything)

    def export_entry(self, entry: Entry) -> None:
        export = self._archive.export_answers if entry.group else self._archive.export_chat
        others = "CSV (*.csv)" if entry.group else "HTML (*.html);;JSON (*.json)"

        async def work(target: Path) -> None:
            await export(entry.key, target)
            self.notice.show_note(self.tr("Saved as {path}.").format(path=target))

        self._export(f"{file_stem(title_of(entry))}.md", f"Markdown (*.md);;{others}", work)

    def _export(self, name: str, filters: str, work: Work) -> None:
        then = partial(self._start, Stage.WRITING, work)
        start = Path.home() / name
        ask_for_path(self._window, self.tr("Export"), filters, then, start=start, saving=True)

    def _start_app_import(self, app: str, homes: Callable[[], list[Path]], below: str) -> None:
        self._workers.spawn(self._import_app(app, homes, below))

    async def _import_app(self, app: str, homes: Callable[[], list[Path]], below: str) -> None:
        def find() -> Path | None:
            return next(filter(os.path.isdir, (home / below for home in homes())), None)

        if folder := await self._workers.run(find):
            self._start_import(folder)
        else:
            text = self.tr("The chats of {app} were not found on this computer.").format(app=app)
            self.notice.show_error(text, self.tr("Choose its folder…"), self.import_folder)

    def _start_import(self, source: Path) -> None:
        self._start(Stage.READING, self._import, source)

    def _start(self, stage: Stage, work: Work, path: Path) -> None:
        self._workers.spawn(self._run(stage, work, path))

    async def _run(self, stage: Stage, work: Work, path: Path) -> None:
        async with self._turn:
            self._running, self._name = asyncio.current_task(), path.name
            self.notice.hide()
            self._show_progress(Progress(stage))
            try:
                await work(path)
            except AntiphonError as error:
                self.notice.show_problem(error.problem)
            finally:
                self._running = None
                self.progress.hide()

    def _show_progress(self, progress: Progress) -> None:
        if self._running:
            self.progress.show_progress(self._name, progress)

    def _cancel(self) -> None:
        if self._running:
            self._running.cancel()

    async def _export_everything(self, target: Path) -> None:
        count = await self._archive.export_everything(target, self._show_progress)
        text = self.tr("Saved as {path}. Chats in it: {count:,}.")
        self.notice.show_note(text.format(path=target, count=count))

    async def _import(self, source: Path) -> None:
        report = await self._archive.import_chats(source, self._show_progress)
        text = self.tr("Chats imported: {added:,} new, {updated:,} updated, {same:,} already here.")
        text = text.format(added=report.added, updated=report.updated, same=report.unchanged)
        if not report.problems:
            self.notice.show_note(text)
            return
        text += " " + self.tr("{count:,} could not be read.").format(count=len(report.problems))
        self.notice.show_error(text, self.tr("Show why"), partial(self._explain, report.problems))

    def _explain(self, problems: Sequence[Problem]) -> None:
        dialog = FormDialog(self._window, self.tr("What was not imported"))
        report = QPlainTextEdit("\n\n".join(map(problem_text, problems)), readOnly=True)
        report.setAccessibleName(dialog.windowTitle())
        dialog.form.addRow(report)
        dialog.resize(640, 360)
        present(dialog)
