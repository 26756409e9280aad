"""The one thread that the window's reads and writes go through, in order."""

import asyncio
from collections.abc import Callable, Generator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any, Generic, TypeVar

from antiphon.core.folders import Folders
from antiphon.storage.store import ChatStore

T = TypeVar("T")
OnFailure = Callable[[BaseException], None]


class Pending(Generic[T]):
    """A queued call. Its failure is raised in whoever awaits it, or else goes to `on_unheard`."""

    def __init__(self, call: Future[T], on_unheard: OnFailure) -> None:
        self._on_unheard = on_unheard
        self._waiting = 0
        self._result = asyncio.wrap_future(call)
        self._result.add_done_callback(self._finished)

    def __await__(self) -> Generator[Any, None, T]:
        self._waiting += 1
        try:
            # A write must happen even if the task that asked for it is cancelled.
            return (yield from asyncio.shield(self._result).__await__())
        except asyncio.CancelledError:
            self._waiting -= 1
            raise

    def _finished(self, result: asyncio.Future[T]) -> None:
        if (error := result.exception()) and not self._waiting:
            self._on_unheard(error)


class DatabaseThread:
    def __init__(self, folders: Folders, on_unheard: OnFailure) -> None:
        self._folders = folders
        self._on_unheard = on_unheard
        self._thread = ThreadPoolExecutor(1, "database")
        self._store: ChatStore | None = None

    @property
    def is_open(self) -> bool:
        return self._store is not None

    def queue(self, work: Callable[[], T]) -> Pending[T]:
        return Pending(self._thread.submit(work), self._on_unheard)

    def call(self, work: Callable[[ChatStore], T], *then: Callable[[], object]) -> Pending[T]:
        """Opens the store if need be. `then` runs on the caller's thread after a success."""
        loop = asyncio.get_event_loop()

        def run() -> T:
            self._store = self._store or ChatStore(self._folders)
            result = work(self._store)
            for notify in then:
                loop.call_soon_threadsafe(notify)
            return result

        return self.queue(run)

    async def close(self) -> None:
        await self.queue(self._close_store)
        # Again, for a call that was queued during that wait and so opened it anew.
        self._thread.submit(self._close_store)
        self._thread.shutdown()

    def _close_store(self) -> None:
        if self._store:
            self._store.close()
            self._store = None
