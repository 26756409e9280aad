"""The HTTP server, on a thread and an event loop of its own."""

import asyncio
import logging
import socket
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future

from aiohttp import web
from aiohttp.typedefs import Handler

from antiphon.api.body import MOST_BODY_BYTES
from antiphon.api.call import Call
from antiphon.api.guard import check_key, check_sender
from antiphon.api.refusals import Refusal, refusal_for
from antiphon.api.routes import CALL, HEALTH_PATH, Routes
from antiphon.core.errors import Problem
from antiphon.services.api_history import HUNG_UP, ApiRecord
from antiphon.services.api_parts import ApiParts

_GRACE_S = 0.25

# aiohttp's own messages quote malformed requests, keys and all.
_SILENT = logging.Logger(__name__, logging.CRITICAL)


class ApiServer:
    """Serves from the moment it is made. `finished` is called on the server's thread."""

    def __init__(
        self, listener: socket.socket, parts: ApiParts, finished: Callable[[ApiRecord], None]
    ) -> None:
        self._listener, self._parts, self._finished = listener, parts, finished
        self._stop_asked: Future[None] = Future()
        self._thread = threading.Thread(target=lambda: asyncio.run(self._serve()), name="api")
        self._thread.start()

    async def stop(self) -> None:
        """Cancels the requests that are still running, and frees the port."""
        self._stop_asked.set_result(None)
        while self._thread.is_alive():
            await asyncio.sleep(0.005)

    async def _serve(self) -> None:
        app = web.Application(middlewares=[self._attend], client_max_size=MOST_BODY_BYTES)
        app.add_routes(Routes(self._parts).table())
        runner = web.AppRunner(
            app,
            handler_cancellation=True,
            shutdown_timeout=_GRACE_S,
            access_log=None,
            logger=_SILENT,
        )
        await runner.setup()
        try:
            await web.SockSite(runner, self._listener, backlog=socket.SOMAXCONN).start()
            await asyncio.wrap_future(self._stop_asked)
        finally:
            await runner.cleanup()

    @web.middleware
    async def _attend(self, request: web.Request, handler: Handler) -> web.StreamResponse:
        request[CALL] = call = Call(request)
        record, started_at = call.record, time.monotonic()
        record.status = HUNG_UP
        try:
            check_sender(request)
            if request.path != HEALTH_PATH:
                check_key(request, self._parts.key)
            response = await self._in_time(request, handler)
            record.status = response.status
            return response
        except ConnectionError:
            return web.Response(status=HUNG_UP)
        except Exception as error:
            return await call.refuse(refusal_for(error))
        finally:
            record.duration_s = time.monotonic() - started_at
            # Polling would push everything else off the list.
            if request.method == "POST" or record.status in range(400, 500):
                self._finished(record)

    async def _in_time(self, request: web.Request, handler: Handler) -> web.StreamResponse:
        """The limit is on work for a model, however short the user has made it."""
        seconds = self._parts.settings.timeout_s
        try:
            async with asyncio.timeout(seconds if request.method == "POST" else None):
                return await handler(request)
        except TimeoutError:
            problem = Problem(
                "The request passed its time limit of {seconds:g} seconds.",
                "Ask for less at once, or raise the limit.",
                values={"seconds": seconds},
            )
            raise Refusal(504, "timeout", problem) from None
