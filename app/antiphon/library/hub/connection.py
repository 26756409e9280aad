"""Requests to the hub. They are asynchronous inside, so that even a stalled one cancels at once."""

import asyncio
from collections.abc import Callable, Coroutine, Mapping
from contextlib import AbstractAsyncContextManager
from typing import Any, TypeVar

import httpx2
import msgspec

from antiphon.core.progress import Watch
from antiphon.library.hub.access_token import current_token
from antiphon.library.hub.reference import endpoint
from antiphon.library.hub.refusals import nonsense, refusal, unreachable

T = TypeVar("T")

STALL_S = 20.0
_POLL_S = 0.05
_MOST_PAGES = 50


class Connection:
    def __init__(self, client: httpx2.AsyncClient) -> None:
        self._client = client

    def stream(
        self, path: str, headers: Mapping[str, str]
    ) -> AbstractAsyncContextManager[httpx2.Response]:
        return self._client.stream("GET", endpoint() + path, headers=headers)

    async def read(self, name: str, path: str, kind: type[T], **query: str | int) -> T:
        """`name` is what errors call the thing asked for."""
        return _decoded(await self._get(name, httpx2.URL(endpoint() + path, params=query)), kind)

    async def read_pages(
        self, name: str, path: str, kind: type[list[T]], **query: str | int
    ) -> list[T]:
        url, items = httpx2.URL(endpoint() + path, params=query), []
        for _ in range(_MOST_PAGES):
            response = await self._get(name, url)
            items += _decoded(response, kind)
            if not (following := response.links.get("next", {}).get("url")):
                break
            # A mirror passes on links to the hub itself, so only the cursor is taken.
            url = url.copy_with(query=httpx2.URL(following).query)
        return items

    async def _get(self, name: str, url: httpx2.URL) -> httpx2.Response:
        response = await self._client.get(url)
        if not response.is_success:
            raise refusal(name, response.status_code, response.headers)
        return response


def with_hub(
    work: Callable[[Connection], Coroutine[Any, Any, T]],
    watch: Watch,
    on_wait: Callable[[], None] = lambda: None,
) -> T:
    """Blocks. Raises AntiphonError or WorkCancelled."""
    token = current_token()

    async def run() -> T:
        async with _client(token) as client:
            task = asyncio.create_task(work(Connection(client)))
            try:
                while not task.done():
                    watch.check()
                    on_wait()
                    await asyncio.wait([task], timeout=_POLL_S)
                return task.result()
            finally:
                task.cancel()
                await asyncio.gather(task, return_exceptions=True)

    try:
        return asyncio.run(run())
    except (httpx2.HTTPError, httpx2.InvalidURL) as error:
        raise unreachable(error) from None


def _client(token: str) -> httpx2.AsyncClient:
    """It follows the proxy variables, and trusts the system's certificates."""
    # The client drops this header when a redirect leads to another origin.
    headers = {"Authorization": f"Bearer {token}"} if token else {}
    try:
        return httpx2.AsyncClient(headers=headers, timeout=STALL_S, follow_redirects=True)
    except (ValueError, OSError) as error:  # A proxy or certificate variable is wrong.
        raise unreachable(error) from None


def _decoded(response: httpx2.Response, kind: type[T]) -> T:
    try:
        return msgspec.json.decode(response.content, type=kind)
    except msgspec.DecodeError:
        raise nonsense() from None
