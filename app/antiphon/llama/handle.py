"""Ownership of one native object."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, Self

from antiphon.core.errors import AntiphonError, Fix


def model_unloaded() -> AntiphonError:
    return AntiphonError("The model was unloaded.", "Load it again.", Fix.CHOOSE_MODEL)


class Handle:
    """Frees its object exactly once: when closed, or after that when the last borrower is done."""

    def __init__(self, pointer: Any, free: Callable[[Any], None]) -> None:
        self._pointer = pointer
        self._free = free
        self._lock = threading.Lock()
        self._borrowers = 0
        self._closed = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_error: object) -> None:
        self.close()

    @property
    def pointer(self) -> Any:
        """For the owner's thread. Any other must borrow."""
        if self._closed:
            raise model_unloaded()
        return self._pointer

    @contextmanager
    def borrowed(self) -> Iterator[Any]:
        with self._lock:
            pointer = self.pointer
            self._borrowers += 1
        try:
            yield pointer
        finally:
            with self._lock:
                self._borrowers -= 1
                self._free_if_unused()

    def close(self) -> None:
        with self._lock:
            if not self._closed:
                self._closed = True
                self._free_if_unused()

    def _free_if_unused(self) -> None:
        if self._closed and not self._borrowers:
            self._free(self._pointer)
