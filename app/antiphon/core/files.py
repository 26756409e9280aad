"""Files as wholes: replacing one atomically, and telling one from another."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import xxhash

PARTIAL_SUFFIX = ".partial"
_SAMPLE_BYTES = 1 << 20


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yields a private temporary file that takes the place of `path` if the block succeeds."""
    descriptor, name = tempfile.mkstemp(PARTIAL_SUFFIX, ".", path.parent)
    os.close(descriptor)
    partial = Path(name)
    try:
        yield partial
        with partial.open("rb+") as written:
            os.fsync(written.fileno())
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def file_identity(path: Path) -> str:
    """Changes when the file does and survives a move, without reading gigabytes."""
    status = path.stat()
    identity = xxhash.xxh3_128(f"{status.st_size} {status.st_mtime_ns}".encode())
    with path.open("rb") as file:
        for offset in (0, status.st_size // 2, max(0, status.st_size - _SAMPLE_BYTES)):
            file.seek(offset)
            identity.update(file.read(_SAMPLE_BYTES))
    return identity.hexdigest()
