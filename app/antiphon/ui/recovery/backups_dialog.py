"""The list of backups, to restore, make or delete one."""

import time
from collections.abc import Awaitable, Callable
from functools import partial

from PySide6.QtWidgets import QWidget

from antiphon.core.errors import AntiphonError
from antiphon.services.backups import Backups
from antiphon.services.workers import Workers
from antiphon.storage.backups import MOST_BACKUPS, MOST_DAYS, Backup
from antiphon.ui.dialogs import FormDialog, confirm_loss
from antiphon.ui.figures import byte_size
from antiphon.ui.notice import Notice
from antiphon.ui.plain_text import plain_label
from antiphon.ui.rows import Row, RowList
from antiphon.ui.theme import Theme


class BackupsDialog(FormDialog):
    """It is accepted once `restore` has succeeded. Restoring None starts with no chats."""

    def __init__(
        self,
        parent: QWidget,
        theme: Theme,
        backups: Backups,
        workers: Workers,
        restore: Callable[[Backup | None], Awaitable[None]],
    ) -> None:
        super().__init__(parent, self.tr("Backups"), self.tr("Restore"))
        self._backups, self._workers, self._restore = backups, workers, restore
        self._is_busy = False
        self.notice = Notice(theme)
        self.rows = RowList(theme, self.windowTitle(), lines=2)
        self.back_up_button = self.add_button(self.tr("Back up now"))
        self.back_up_button.clicked.connect(lambda: self._start(backups.back_up))
        self.delete_button = self.add_button(self.tr("Delete…"))
        self.delete_button.clicked.connect(self._confirm_deletion)
        self.rows.selectionModel().currentChanged.connect(self._enable)
        rule = self.tr(
            "A backup is made each day. Up to {count} are kept, for about {days} days, and hold "
            "chats that you have deleted since. Restoring keeps the present chats aside."
        )
        self.form.addRow(self.notice)
        self.form.addRow(plain_label(rule.format(count=MOST_BACKUPS, days=MOST_DAYS), wrap=True))
        self.form.addRow(self.rows)
        self.resize(580, 500)
        self.setTabOrder(self.rows, self.back_up_button)
        self.setTabOrder(self.back_up_button, self.delete_button)
        self.rows.setFocus()
        self._start(self._list)

    def accept(self) -> None:
        if row := self.rows.current_row():
            self._start(partial(self._restore_and_close, self._chosen(row)))

    def reject(self) -> None:
        if not self._is_busy:
            super().reject()

    async def _restore_and_close(self, backup: Backup | None) -> None:
        await self._restore(backup)
        super().accept()

    def _confirm_deletion(self) -> None:
        if (row := self.rows.current_row()) and (backup := self._chosen(row)):
            words = self.tr("Delete the backup of {date}? This cannot be undone.")
            confirm_loss(
                self,
                self.tr("Delete the backup"),
                words.format(date=row.title),
                self.tr("Delete"),
                lambda: self._start(partial(self._backups.remove, backup)),
            )

    def _start(self, work: Callable[[], Awaitable[None]]) -> None:
        async def run() -> None:
            try:
                await work()
                if self.result() != self.DialogCode.Accepted and work != self._list:
                    await self._list()
            except AntiphonError as error:
                self.notice.show_problem(error.problem)
            finally:
                self._is_busy = False
                self._enable()

        if not self._is_busy:
            self._is_busy = True
            self._enable()
            self._workers.spawn(run())

    async def _list(self) -> None:
        rows = [self._row(backup) for backup in await self._backups.listed()]
        blank = Row(
            None, self.tr("Start with no chats"), self.tr("The present ones are kept aside")
        )
        self.rows.show_rows([*rows, blank])
        self.rows.select(rows[0].key if rows else "")

    def _row(self, backup: Backup) -> Row:
        date = time.strftime("%Y-%m-%d %H:%M:%S", time.localtime(backup.made_at))
        kind = self.tr("Kept aside by a restore") if backup.is_replaced else self.tr("Backup")
        return Row(backup, date, kind, byte_size(backup.size_bytes))

    def _enable(self) -> None:
        row, is_free = self.rows.current_row(), not self._is_busy
        self.back_up_button.setEnabled(is_free)
        self.accept_button.setEnabled(is_free and row is not None)
        self.delete_button.setEnabled(is_free and row is not None and row.key is not None)

    @staticmethod
    def _chosen(row: Row) -> Backup | None:
        return row.key if isinstance(row.key, Backup) else None
