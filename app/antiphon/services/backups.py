"""Backing the database up every day that the window is open, and restoring it."""

import asyncio
from collections.abc import Callable
from functools import partial
from pathlib import Path

from antiphon.core.errors import AntiphonError
from antiphon.core.folders import Folders
from antiphon.core.progress import Watch
from antiphon.services.archive import Archive
from antiphon.services.workers import Workers
from antiphon.storage import backups
from antiphon.storage.backups import Backup

# Starting has the disk to itself.
FIRST_LOOK_S = 20.0
_LOOK_EVERY_S = 3600.0


class Backups:
    def __init__(self, folders: Folders, archive: Archive, workers: Workers) -> None:
        self._folders, self._archive, self._workers = folders, archive, workers
        self._one_at_a_time = asyncio.Lock()

    def start(self) -> None:
        self._workers.spawn(self._keep_up())

    async def listed(self) -> list[Backup]:
        return await self._workers.run(backups.backups, self._folders)

    async def back_up(self) -> None:
        await self._archive.catch_up()
        await self._alone(partial(backups.back_up, self._folders))

    async def remove(self, backup: Backup) -> None:
        await self._alone(lambda _watch: backups.remove(backup))

    async def restore(self, backup: Backup | None) -> Path:
        """No chat may be open. Gives the file that keeps the database as it was."""
        async with self._one_at_a_time:
            return await self._archive.replace(partial(backups.restore, self._folders, backup))

    async def _keep_up(self) -> None:
        await asyncio.sleep(FIRST_LOOK_S)
        while True:
            try:
                await self._alone(partial(backups.back_up_if_due, self._folders))
            except AntiphonError as error:
                self._archive.failed.emit(error.problem)
            await asyncio.sleep(_LOOK_EVERY_S)

    async def _alone(self, work: Callable[[Watch], None]) -> None:
        async with self._one_at_a_time:
            await self._workers.run_watched(work)
