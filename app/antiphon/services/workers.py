"""Getting blocking work off the GUI thread, and keeping hold of tasks."""

import asyncio
import logging
from collections.abc import Callable, Coroutine
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import Any, TypeVar

from antiphon.core.progress import Progress, Watch

T = TypeVar("T")

log = logging.getLogger(__name__)


class Workers:
    def __init__(self) -> None:
        self._threads = ThreadPoolExecutor(8, "worker")
        self._tasks: set[asyncio.Task[Any]] = set()

    def spawn(self, work: Coroutine[Any, Any, T]) -> asyncio.Task[T]:
        """The event loop holds tasks only weakly, and would keep their failures to itself."""
        task = asyncio.get_event_loop().create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._finished)
        return task

    async def run(self, function: Callable[..., T], *arguments: object) -> T:
        return await asyncio.wrap_future(self._threads.submit(function, *arguments))

    async def run_watched(
        self,
        function: Callable[[Watch], T],
        on_progress: Callable[[Progress], None] = lambda _progress: None,
    ) -> T:
        """Cancelling the caller cancels the work, and waits until it has cleaned up."""
        loop = asyncio.get_running_loop()

        def forward(progress: Progress) -> None:
            loop.call_soon_threadsafe(on_progress, progress)

        watch = Watch(forward)
        result = asyncio.wrap_future(self._threads.submit(function, watch))
        try:
            return await asyncio.shield(result)
        except asyncio.CancelledError:
            watch.cancelled.set()
            with suppress(Exception):
                await result
            raise

    async def close(self) -> None:
        others = self._tasks - {asyncio.current_task()}
        for task in others:
            task.cancel()
        await asyncio.gather(*others, return_exceptions=True)
        self._threads.shutdown(wait=False, cancel_futures=True)

    def _finished(self, task: asyncio.Task[Any]) -> None:
        self._tasks.discard(task)
        if not task.cancelled() and (error := task.exception()):
            log.error("A background task failed", exc_info=error)
