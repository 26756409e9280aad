"""One HTTP request on its way to an answer, whole or streamed."""

import asyncio
from contextlib import suppress
from typing import Any

from aiohttp import web
from pydantic_core import to_json

from antiphon.api.guard import printable
from antiphon.api.refusals import Refusal
from antiphon.services.api_history import ApiRecord

_STREAM_HEADERS = {"Content-Type": "text/event-stream", "Cache-Control": "no-cache"}
_REFUSAL_HEADERS = {401: {"WWW-Authenticate": "Bearer"}, 429: {"Retry-After": "1"}}
_LAST_WORDS_S = 1.0


class Call:
    def __init__(self, request: web.Request) -> None:
        self.request = request
        self.record = ApiRecord(printable(request.method), printable(request.path))
        self._stream: web.StreamResponse | None = None

    async def send(self, events: list[dict[str, Any]]) -> web.StreamResponse:
        """The first call starts the stream. With no events, it only shows a sign of life."""
        return await self._write(b"".join(map(_event, events)) or b": working\n\n")

    async def finish(self, events: list[dict[str, Any]]) -> web.StreamResponse:
        return await self._write(b"".join(map(_event, events)) + b"data: [DONE]\n\n")

    async def refuse(self, refusal: Refusal) -> web.StreamResponse:
        self.record.status, self.record.problem = refusal.status, refusal.problem
        if self._stream is None:
            response = json_response(refusal.body, refusal.status)
            response.headers.update(_REFUSAL_HEADERS.get(refusal.status, {}))
            return response
        try:
            with suppress(ConnectionError):
                await asyncio.wait_for(self._stream.write_eof(_event(refusal.body)), _LAST_WORDS_S)
        except TimeoutError:
            if transport := self.request.transport:
                transport.abort()
        return self._stream

    async def _write(self, data: bytes) -> web.StreamResponse:
        if self._stream is None:
            self._stream = web.StreamResponse(headers=_STREAM_HEADERS)
            await self._stream.prepare(self.request)
        await self._stream.write(data)
        return self._stream


def json_response(body: dict[str, Any], status: int = 200) -> web.Response:
    return web.Response(body=to_json(body), status=status, content_type="application/json")


def _event(body: dict[str, Any]) -> bytes:
    return b"data: %b\n\n" % to_json(body)
