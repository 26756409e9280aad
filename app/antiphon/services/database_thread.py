"""The one thread that the window's reads and writes go through, in order."""

import asyncio
from collections.abc import Callable, Generator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from typing import Any, Generic, TypeVar

from antiphon.core.errors import AntiphonError
from antiphon.core.folders import Folders
from antiphon.storage.backlog import Backlog, Subject
from antiphon.storage.store import ChatStore

T = TypeVar("T")
OnFailure = Callable[[BaseException], None]

RETRY_S = 2.0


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
    """A write that the disk refuses is kept, and tried again until it succeeds."""

    def __init__(
        self, folders: Folders, on_unheard: OnFailure, on_caught_up: Callable[[], object]
    ) -> None:
        self._loop = loop = asyncio.get_event_loop()
        self._on_caught_up = on_caught_up
        self._retry: asyncio.TimerHandle | None = None
        self._is_closed = False
        # Apart, so that a file that cannot be written holds up no chat.
        self.backlog, self._files = (
            Backlog(lambda error: loop.call_soon_threadsafe(on_unheard, error)) for _ in range(2)
        )
        self._folders = folders
        self._on_unheard = on_unheard
        self._thread = ThreadPoolExecutor(1, "database")
        self._store: ChatStore | None = None

    @property
    def is_open(self) -> bool:
        return self._store is not None

    @property
    def is_behind(self) -> bool:
        return bool(self.backlog or self._files)

    def queue(self, work: Callable[[], T]) -> Pending[T]:
        return Pending(self._thread.submit(work), self._on_unheard)

    def call(self, work: Callable[[ChatStore], T]) -> Pending[T]:
        return self.queue(lambda: work(self._opened()))

    def write(
        self, subject: Subject, work: Callable[[ChatStore], None], *then: Callable[[], object]
    ) -> Pending[None]:
        """`then` runs on the caller's thread after the success, however late that is."""

        def write() -> None:
            work(self._opened())
            for notify in then:
                self._loop.call_soon_threadsafe(notify)

        return self.queue(partial(self._attempt, self.backlog, subject, write))

    def write_file(self, subject: Subject, write: Callable[[], None]) -> Pending[None]:
        return self.queue(partial(self._attempt, self._files, subject, write))

    def catch_up(self) -> Pending[None]:
        """Tries the kept writes again. `is_behind` tells how that went."""

        def flush() -> None:
            for backlog in (self.backlog, self._files):
                with suppress(AntiphonError):
                    backlog.flush()

        return self.queue(flush)

    def while_shut(self, work: Callable[[], T]) -> Pending[T]:
        """For work on the database's file. Writes kept for the old one must be done first."""

        def run() -> T:
            self.backlog.flush()
            self._close_store()
            return work()

        return self.queue(run)

    async def close(self) -> None:
        self._is_closed = True
        await self.catch_up()
        await self.queue(self._close_store)
        # Again, for a call that was queued during that wait and so opened it anew.
        self._thread.submit(self._close_store)
        self._thread.shutdown()

    def _attempt(self, backlog: Backlog, subject: Subject, write: Callable[[], None]) -> None:
        try:
            backlog.write(subject, write)
        finally:
            if backlog:
                self._loop.call_soon_threadsafe(self._retry_later)

    def _retry_later(self) -> None:
        self._retry = self._retry or self._loop.call_later(RETRY_S, self._try_again)

    def _try_again(self) -> None:
        self._retry = None
        if self._is_closed:
            return
        if self.is_behind:
            self.catch_up()
            self._retry_later()
        else:
            self._on_caught_up()

    def _opened(self) -> ChatStore:
        self._store = self._store or ChatStore(self._folders)
        return self._store

    def _close_store(self) -> None:
        if self._store:
            self._store.close()
            self._store = None
