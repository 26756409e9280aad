"""Reading and writing files, with the system's refusals put in users' terms."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from antiphon.core.errors import AntiphonError
from antiphon.core.files import replacing


@contextmanager
def reading(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise AntiphonError(
            "{path} cannot be read: {reason}.",
            "Check that it is there and that you may open it.",
            path=str(path),
            reason=error.strerror or str(error),
        ) from error


@contextmanager
def writing(path: Path) -> Iterator[Path]:
    """Yields the file to write. `path` is replaced only once that has succeeded."""
    try:
        with replacing(path) as partial:
            yield partial
    except OSError as error:
        raise AntiphonError(
            "{path} cannot be written: {reason}.",
            "Check that its folder exists, that you may write there and that the disk has room.",
            path=str(path),
            reason=error.strerror or str(error),
        ) from error
