"""Asking Hugging Face. Each call is made only because the user asked for it."""

from functools import partial

from antiphon.core.progress import Watch
from antiphon.library.hub import access_token
from antiphon.library.hub.records import Listing, Repository
from antiphon.library.hub.reference import Reference
from antiphon.services.workers import Workers


class Discovery:
    """Every method may raise AntiphonError."""

    def __init__(self, workers: Workers) -> None:
        self._workers = workers

    async def search(self, words: str) -> list[Listing]:
        return await self._workers.run_watched(partial(_search, words))

    async def look_up(self, reference: Reference) -> Repository:
        return await self._workers.run_watched(partial(_look_up, reference))

    async def has_token(self) -> bool:
        return bool(await self._workers.run(access_token.saved_token))

    async def save_token(self, token: str) -> None:
        await self._workers.run(access_token.save_token, token)


def _search(words: str, watch: Watch) -> list[Listing]:
    from antiphon.library.hub.lookup import search

    return search(words, watch)


def _look_up(reference: Reference, watch: Watch) -> Repository:
    from antiphon.library.hub.lookup import look_up

    return look_up(reference, watch)
