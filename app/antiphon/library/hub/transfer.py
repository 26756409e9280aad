"""Getting one file's bytes, through drops and stalls."""

import asyncio
import os
from pathlib import Path
from urllib.parse import quote

import httpx2

from antiphon.core.errors import AntiphonError
from antiphon.library.hub.connection import Connection
from antiphon.library.hub.meter import Meter
from antiphon.library.hub.records import RemoteFile, Repository
from antiphon.library.hub.refusals import refusal, unreachable

# Between tries that get no further. Any gain starts the list again.
RETRY_WAITS_S = (0.5, 1.0, 2.0, 4.0, 8.0, 15.0, 30.0, 60.0)


class WrongBytes(Exception):
    """The server's file is not the one that it listed."""


class _Interrupted(Exception):
    def __init__(self, explanation: AntiphonError, wait_s: float = 0) -> None:
        self.explanation, self.wait_s = explanation, wait_s


async def transfer(
    hub: Connection, repository: Repository, file: RemoteFile, partial: Path, meter: Meter
) -> None:
    """Appends to `partial`, which exists, until it has the file's size."""
    waits, furthest = iter(RETRY_WAITS_S), partial.stat().st_size
    while partial.stat().st_size < file.size_bytes:
        try:
            await _try_once(hub, repository, file, partial, meter)
        except _Interrupted as interruption:
            if (size := partial.stat().st_size) > furthest:
                waits, furthest = iter(RETRY_WAITS_S), size
            if (wait_s := next(waits, None)) is None:
                raise interruption.explanation from None
            meter.is_retrying = True
            await asyncio.sleep(max(wait_s, min(interruption.wait_s, RETRY_WAITS_S[-1])))


async def _try_once(
    hub: Connection, repository: Repository, file: RemoteFile, partial: Path, meter: Meter
) -> None:
    held = partial.stat().st_size
    path = f"/{repository.name}/resolve/{quote(repository.commit, '')}/{quote(file.path)}"
    headers = {"Accept-Encoding": "identity"} | ({"Range": f"bytes={held}-"} if held else {})
    try:
        async with hub.stream(path, headers) as response:
            _check(repository.name, response, held)
            if response.status_code != 206:  # The server ignores Range.
                os.truncate(partial, 0)
                meter.lost(held)
                held = 0
            with partial.open("ab") as out:
                async for chunk in response.aiter_bytes():
                    held += len(chunk)
                    if held > file.size_bytes:
                        raise WrongBytes
                    out.write(chunk)
                    meter.received(len(chunk))
    except httpx2.TransportError as error:
        raise _Interrupted(unreachable(error)) from None
    if held < file.size_bytes:
        if "content-length" in response.headers and response.status_code == 200:
            raise WrongBytes
        raise _Interrupted(unreachable(EOFError()))


def _check(name: str, response: httpx2.Response, held: int) -> None:
    status, headers = response.status_code, response.headers
    misplaced = status == 206 and not headers.get("content-range", "").startswith(f"bytes {held}-")
    if misplaced or status == 416:
        raise WrongBytes
    if status in (408, 429) or response.is_server_error:
        asked = headers.get("retry-after", "")
        raise _Interrupted(refusal(name, status, headers), int(asked) if asked.isdecimal() else 0)
    if not response.is_success:
        raise refusal(name, status, headers)
