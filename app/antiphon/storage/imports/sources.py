"""A file, a folder and a ZIP file as the same thing: some files to read."""

import io
import json
import os
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import IO
from zipfile import BadZipFile, ZipFile, ZipInfo

from antiphon.core.errors import AntiphonError
from antiphon.core.progress import Watch
from antiphon.storage.imports.json_stream import LARGEST_ITEM, too_large
from antiphon.storage.imports.refusals import INCOMPLETE, LOCKED, LeftOut
from antiphon.storage.user_files import reading

# What reading and parsing a bad file can raise. zipfile's refusals are RuntimeErrors.
READ_ERRORS = (OSError, ValueError, EOFError, RuntimeError, BadZipFile, zlib.error)
_SUFFIXES = (".json", ".jsonl", ".txt", ".png", ".jpeg")
# Chats shrink about tenfold.
_BOMB_RATIO = 200


@dataclass(frozen=True, slots=True)
class File:
    path: PurePosixPath
    size: int
    open: Callable[[], IO[bytes]]

    def head(self) -> bytes:
        with self.open() as stream:
            return stream.read(128)

    def open_text(self) -> "io.TextIOWrapper[IO[bytes]]":
        encoding = json.detect_encoding(self.head())
        return io.TextIOWrapper(self.open(), encoding)

    def read(self) -> bytes:
        if self.size > LARGEST_ITEM:
            raise too_large()
        with self.open() as stream:
            return stream.read()


@dataclass(frozen=True, slots=True)
class Source:
    files: dict[PurePosixPath, File]
    # The file that the user chose, unless that was a folder or a ZIP file.
    chosen: File | None = None

    def require(self, path: PurePosixPath) -> File:
        if path not in self.files:
            raise LeftOut(INCOMPLETE, file=path.name)
        return self.files[path]


@contextmanager
def open_source(path: Path, watch: Watch) -> Iterator[Source]:
    with reading(path):
        path = path.resolve()
        source = _folder(path, watch) if path.is_dir() else _single(path)
        is_zip = source.chosen is not None and source.chosen.head().startswith(b"PK")
    if not is_zip:
        yield source
        return
    try:
        archive = ZipFile(path)
    except READ_ERRORS as error:
        raise AntiphonError(
            "{name} is a ZIP file that is damaged or cut short.",
            "Download or export it again.",
            name=path.name,
        ) from error
    with archive:
        members = (_member(archive, info) for info in archive.infolist())
        yield Source({file.path: file for file in members})


def _on_disk(path: Path) -> File:
    return File(PurePosixPath(path.as_posix()), path.stat().st_size, lambda: path.open("rb"))


def _single(path: Path) -> Source:
    chosen = _on_disk(path)
    # Jan keeps a chat in two files, and either may be chosen.
    partners = (path.with_name(name) for name in ("thread.json", "messages.jsonl"))
    files = [chosen, *map(_on_disk, filter(Path.is_file, partners))]
    return Source({file.path: file for file in files}, chosen)


def _folder(root: Path, watch: Watch) -> Source:
    files: list[File] = []
    for folder, _subfolders, names in os.walk(root):
        watch.check()
        paths = (Path(folder, name) for name in names if name.lower().endswith(_SUFFIXES))
        files += map(_on_disk, filter(Path.is_file, paths))
    return Source({file.path: file for file in files})


def _member(archive: ZipFile, info: ZipInfo) -> File:
    def open_member() -> IO[bytes]:
        if info.flag_bits & 1:
            raise LeftOut(LOCKED)
        if info.file_size > max(LARGEST_ITEM, _BOMB_RATIO * info.compress_size):
            raise too_large()
        return archive.open(info)

    # Windows PowerShell writes backslashes.
    return File(PurePosixPath(info.filename.replace("\\", "/")), info.file_size, open_member)
