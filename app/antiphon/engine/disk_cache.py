"""Saved KV, one file per chat and model. Any failure here is a miss, and only costs time."""

import logging
import os
import threading
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from antiphon.core.files import PARTIAL_SUFFIX
from antiphon.core.report import disk_key
from antiphon.engine import cache_file
from antiphon.engine.cache_file import DamagedFile, Outline, SavedSequence

# States that wait for the disk sit in RAM.
_BACKLOG_BYTES = 1 << 30

log = logging.getLogger(__name__)


@dataclass(eq=False, slots=True)
class Entry:
    path: Path
    fingerprint: str
    outline: Outline
    unwritten: SavedSequence | None = None
    # Forks that start together wait for one read, and hold one copy.
    reading: Future[SavedSequence | None] | None = None

    @property
    def key(self) -> str:
        return self.path.name.partition("-")[0]


class DiskCache:
    """A fingerprint stands for the model, the library and the KV layout."""

    def __init__(self, folder: Path, cap_bytes: int) -> None:
        self._folder = folder
        self.cap_bytes = cap_bytes
        self.size_bytes = 0
        # Called on the writer's thread.
        self.on_change: Callable[[], None] = lambda: None
        self._lock = threading.Lock()
        self._entries: dict[Path, Entry] = {}
        # One thread changes files, in order. Reads have their own, since a tab waits for them.
        self._writer = ThreadPoolExecutor(1, "kv-writer")
        self._reader = ThreadPoolExecutor(1, "kv-reader")
        self._writer.submit(self._delete, f"*{PARTIAL_SUFFIX}")
        self.set_cap(cap_bytes)

    @property
    def accepts_writes(self) -> bool:
        return self.cap_bytes > 0 and not self.is_behind

    @property
    def is_behind(self) -> bool:
        with self._lock:
            backlog = [entry.unwritten for entry in self._entries.values()]
        return sum(saved.size_bytes for saved in backlog if saved) >= _BACKLOG_BYTES

    def set_cap(self, cap_bytes: int) -> None:
        self.cap_bytes = cap_bytes
        self._writer.submit(self._trim)

    def discover(self, fingerprint: str) -> None:
        """Finds what earlier runs left. Blocks, so it is part of loading a model."""
        self._writer.submit(self._discover, fingerprint).result()

    def entries(self, fingerprint: str) -> list[Entry]:
        with self._lock:
            return [entry for entry in self._entries.values() if entry.fingerprint == fingerprint]

    def write(self, fingerprint: str, owner: str, saved: SavedSequence) -> None:
        if saved.size_bytes <= self.cap_bytes:
            path = self._folder / f"{disk_key(owner)}-{fingerprint}.kv"
            entry = Entry(path, fingerprint, saved.outline, saved)
            with self._lock:
                if replaced := self._entries.get(path):
                    replaced.unwritten = None
                self._entries[path] = entry
            self._writer.submit(self._write, entry)

    def read(self, entry: Entry) -> Future[SavedSequence | None]:
        if (reading := entry.reading) is None:
            entry.reading = reading = self._reader.submit(self._read, entry)
            reading.add_done_callback(lambda _: setattr(entry, "reading", None))
        return reading

    def forget(self, owner: str) -> None:
        pattern = f"{disk_key(owner)}-*.kv"
        with self._lock:
            for path in [path for path in self._entries if path.match(pattern)]:
                self._entries.pop(path).unwritten = None
        self._writer.submit(self._delete, pattern)
        self._writer.submit(self._trim)

    def flush(self) -> None:
        self._writer.submit(lambda: None).result()

    def close(self) -> None:
        self._reader.shutdown(cancel_futures=True)
        self._writer.shutdown()

    def _discover(self, fingerprint: str) -> None:
        for path in self._folder.glob(f"*-{fingerprint}.kv"):
            with suppress(OSError, DamagedFile):
                entry = Entry(path, fingerprint, cache_file.read_outline(path))
                with self._lock:
                    self._entries.setdefault(path, entry)

    def _write(self, entry: Entry) -> None:
        if (saved := entry.unwritten) is None:
            return
        try:
            self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            cache_file.write(entry.path, saved, entry.fingerprint)
        except OSError as error:
            log.warning("Could not write to the KV cache: %s", error)
            self._drop(entry)
        entry.unwritten = None
        self._trim()

    def _read(self, entry: Entry) -> SavedSequence | None:
        if saved := entry.unwritten:
            return saved
        try:
            saved = cache_file.read(entry.path, entry.fingerprint)
            os.utime(entry.path)
        except (OSError, DamagedFile, MemoryError):
            self._drop(entry)
        return saved

    def _drop(self, entry: Entry) -> None:
        with self._lock:
            if self._entries.get(entry.path) is entry:
                del self._entries[entry.path]

    def _trim(self) -> None:
        """Keeps the most recently used files that fit under the cap."""
        files = []
        for path in self._folder.glob("*.kv"):
            with suppress(OSError):
                files.append((path, path.stat()))
        total_bytes = kept_bytes = 0
        for path, status in sorted(files, key=lambda file: -file[1].st_mtime_ns):
            total_bytes += status.st_size
            if total_bytes > self.cap_bytes:
                self._delete(path.name)
            else:
                kept_bytes = total_bytes
        self.size_bytes = kept_bytes
        self.on_change()

    def _delete(self, pattern: str) -> None:
        for path in self._folder.glob(pattern):
            with self._lock:
                if path in self._entries and self._entries[path].unwritten is None:
                    del self._entries[path]
            with suppress(OSError):
                path.unlink()
