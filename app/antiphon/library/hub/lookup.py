"""Searching the hub, and listing one repository. These calls block on the network."""

import re
from dataclasses import replace
from urllib.parse import quote

from msgspec import Struct

from antiphon.core.progress import Watch
from antiphon.library.hub.connection import Connection, with_hub
from antiphon.library.hub.records import Listing, RemoteFile, Repository
from antiphon.library.hub.reference import Reference, is_repository_name

_RESULTS = 50
_CHECKSUM = re.compile(r"[0-9a-f]{40}|[0-9a-f]{64}")
# Hidden, or with a meaning of its own on some system: "..", a drive, a stream, a device.
_UNSAFE_NAME = re.compile(
    r'^\.|^$|[\\:*?"<>|\x00-\x1f]|[. ]$|^(con|prn|aux|nul|com\d|lpt\d) *(\.|$)', re.IGNORECASE
)


class _Gguf(Struct):
    total: int = 0
    architecture: str | None = None
    context_length: int | None = None


class _Info(Struct):
    sha: str
    gated: bool | str = False
    tags: list[str] = []
    gguf: _Gguf | None = None


class _Stored(Struct):
    oid: str = ""


class _Entry(_Stored):
    type: str = ""
    path: str = ""
    size: int = 0
    lfs: _Stored | None = None


def search(words: str, watch: Watch) -> list[Listing]:
    """Repositories with GGUF files, the most downloaded first."""

    async def ask(hub: Connection) -> list[Listing]:
        query = {"search": words, "filter": "gguf", "sort": "downloads", "limit": str(_RESULTS)}
        return await hub.read(words, "/api/models", list[Listing], **query)

    return [listing for listing in with_hub(ask, watch) if is_repository_name(listing.id)]


def look_up(reference: Reference, watch: Watch) -> Repository:
    name = reference.repository

    async def ask(hub: Connection) -> tuple[_Info, list[_Entry]]:
        about = f"/api/models/{name}"
        info = await hub.read(name, f"{about}/revision/{quote(reference.revision, '')}", _Info)
        tree = f"{about}/tree/{quote(info.sha, '')}"
        return info, await hub.read_pages(name, tree, list[_Entry], recursive="true")

    info, entries = with_hub(ask, watch)
    files = (
        RemoteFile(entry.path, entry.size, (entry.lfs or entry).oid)
        for entry in entries
        if entry.type == "file" and not any(map(_UNSAFE_NAME.search, entry.path.split("/")))
    )
    licenses = (tag.removeprefix("license:") for tag in info.tags if tag.startswith("license:"))
    gguf = info.gguf or _Gguf()
    return Repository(
        name,
        info.sha,
        # Strangers to a gated repository are shown its files with the checksums masked.
        tuple(f if _CHECKSUM.fullmatch(f.checksum) else replace(f, checksum="") for f in files),
        license=next(licenses, ""),
        is_gated=bool(info.gated),
        architecture=gguf.architecture or "",
        parameters=gguf.total,
        trained_tokens=gguf.context_length or 0,
    )
