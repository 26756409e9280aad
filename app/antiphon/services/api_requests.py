"""Other programs' requests in the engine. No token of theirs passes through the GUI thread."""

import asyncio
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from PySide6.QtCore import QObject, Qt

from antiphon.core.report import RequestUpdate, StepReport
from antiphon.core.request import Request
from antiphon.engine.commands import Cancel, Submit
from antiphon.services.engine_thread import EngineThread

# How the owners of API requests are told from chats.
OWNER_PREFIX = "api-"


class Feed:
    """The updates of requests that were submitted together. The engine never waits for it."""

    def __init__(self, requests: Sequence[Request]) -> None:
        self.loop = asyncio.get_running_loop()
        self.open_ids = {request.id for request in requests}
        self._updates: list[RequestUpdate] = []
        self._arrived = asyncio.Event()

    async def take(self) -> list[RequestUpdate]:
        """All that has come since the last call. Empty only after `wake`."""
        await self._arrived.wait()
        self._arrived.clear()
        updates, self._updates = self._updates, []
        self.open_ids -= {update.request_id for update in updates if update.stop_reason}
        return updates

    def put(self, update: RequestUpdate) -> None:
        self._updates.append(update)
        self.wake()

    def wake(self) -> None:
        self._arrived.set()


class ApiRequests(QObject):
    """Built on the GUI thread, and then used from one event loop at a time, on any thread."""

    def __init__(self, engine: EngineThread) -> None:
        super().__init__()
        self._engine = engine
        self._feeds: dict[str, Feed] = {}
        engine.published.connect(self._hand_over, Qt.ConnectionType.DirectConnection)

    @contextmanager
    def submitted(self, requests: Sequence[Request]) -> Iterator[Feed]:
        """Leaving the block cancels whatever has not ended."""
        feed = Feed(requests)
        for request in requests:
            self._feeds[request.id] = feed
            self._engine.post(Submit(request))
        try:
            yield feed
        finally:
            for request in requests:
                del self._feeds[request.id]
            for request_id in feed.open_ids:
                self._engine.post(Cancel(request_id))

    def _hand_over(self, report: StepReport) -> None:
        """On the engine's thread. The loop is woken once a step, however many requests run."""
        news = [
            (feed, update)
            for update in report.updates
            if (update.tokens or update.stop_reason)
            and (feed := self._feeds.get(update.request_id))
        ]
        if news and not (loop := news[0][0].loop).is_closed():
            loop.call_soon_threadsafe(_deliver, news)


def _deliver(news: list[tuple[Feed, RequestUpdate]]) -> None:
    for feed, update in news:
        feed.put(update)
