"""Keeping the chats through trouble: a damaged database, a restore, and a disk that refuses."""

import asyncio
from contextlib import suppress

from PySide6.QtCore import QObject, Signal

from antiphon.core.errors import AntiphonError, WorkCancelled
from antiphon.services.archive import Archive
from antiphon.services.backups import Backups
from antiphon.services.workers import Workers
from antiphon.storage.backups import Backup
from antiphon.storage.database_errors import is_damage
from antiphon.ui.dialogs import confirm_loss, present
from antiphon.ui.recovery.backups_dialog import BackupsDialog
from antiphon.ui.window import MainWindow


class Recovery(QObject):
    may_quit = Signal()

    def __init__(
        self, window: MainWindow, backups: Backups, archive: Archive, workers: Workers
    ) -> None:
        super().__init__(window)
        self._window, self._backups = window, backups
        self._archive, self._workers = archive, workers
        window.backups_requested.connect(self._show_backups)
        window.close_requested.connect(self._quit_unless_unsaved)
        archive.caught_up.connect(self._tell_of_catching_up)

    async def open_chats(self, quitting: asyncio.Event) -> None:
        """With a damaged database, waits until the user has restored a backup or given up."""
        try:
            await self._reopen()
        except AntiphonError as error:
            if not is_damage(error):
                raise
            self._window.show()
            dialog = self._show_backups()
            words = self.tr(
                "The chat database {path} is damaged. Choose what to put in its place: "
                "the damaged file will be kept. Cancel quits and changes nothing."
            )
            dialog.notice.show_error(words.format_map(error.problem.values))
            restored = asyncio.Event()
            dialog.accepted.connect(restored.set)
            dialog.rejected.connect(self.may_quit)
            waits = [self._workers.spawn(event.wait()) for event in (restored, quitting)]
            await asyncio.wait(waits, return_when=asyncio.FIRST_COMPLETED)
            if not restored.is_set():
                raise WorkCancelled from error

    def _show_backups(self) -> BackupsDialog:
        window = self._window
        dialog = BackupsDialog(window, window.theme, self._backups, self._workers, self._restore)
        present(dialog)
        return dialog

    async def _reopen(self) -> None:
        await self._archive.open()
        await self._window.saved_layout.restore()

    async def _restore(self, backup: Backup | None) -> None:
        window = self._window
        window.saved_layout.save_for_last_time()
        window.sidebar.end_undo()
        window.workspace.close_others()
        window.workspace.close_current()
        try:
            kept = await self._backups.restore(backup)
        except AntiphonError:
            with suppress(AntiphonError):
                await self._reopen()
            raise
        await self._reopen()
        window.notice.show_note(
            self.tr("The chats from before are kept in {path}.").format(path=kept)
        )

    def _quit_unless_unsaved(self) -> None:
        if not self._archive.is_behind:
            self.may_quit.emit()
            return
        words = self.tr(
            "Your latest changes cannot be saved, and will be lost if you quit now. "
            "Once the disk has room and may be written to, they are saved within seconds."
        )
        title, caption = self.tr("Not yet saved"), self.tr("Quit anyway")
        confirm_loss(self._window, title, words, caption, self.may_quit.emit)

    def _tell_of_catching_up(self) -> None:
        self._window.notice.show_note(self.tr("Saving works again, and everything is saved."))
