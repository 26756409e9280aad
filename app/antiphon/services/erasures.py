"""Erasing deleted chats in the background."""

import asyncio
from collections.abc import Awaitable, Callable, Collection

from antiphon.core.errors import AntiphonError
from antiphon.services.database_thread import OnFailure
from antiphon.services.workers import Workers

_PATIENCE_ON_CLOSE_S = 1.0


class Erasures:
    def __init__(
        self,
        erase: Callable[[Collection[str]], Awaitable[None]],
        workers: Workers,
        on_failure: OnFailure,
    ) -> None:
        self.undoable: set[str] = set()
        self._erase = erase
        self._workers = workers
        self._on_failure = on_failure
        self._running: set[asyncio.Task[None]] = set()
        self._one_at_a_time = asyncio.Lock()

    def start(self, chat_ids: Collection[str]) -> asyncio.Task[None]:
        ids = tuple(chat_ids)
        self.undoable.difference_update(ids)
        task = self._workers.spawn(self._run(ids))
        self._running.add(task)
        task.add_done_callback(self._running.discard)
        return task

    async def close(self) -> None:
        """Nothing can be undone after this. What takes too long is left to the next start."""
        self.start(self.undoable)
        await asyncio.wait(self._running, timeout=_PATIENCE_ON_CLOSE_S)
        for task in self._running:
            task.cancel()
        await asyncio.gather(*self._running, return_exceptions=True)

    async def _run(self, chat_ids: Collection[str]) -> None:
        try:
            async with self._one_at_a_time:
                await self._erase(chat_ids)
        except AntiphonError as error:
            self._on_failure(error)
