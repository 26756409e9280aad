"""Loads llama.cpp and takes over its log. Importing this is slow, so it happens on a worker."""

import ctypes
import logging
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

import llama_cpp

from antiphon.llama.backends import load_backends

# Untyped on purpose: the package's hints describe C types, not the values that ctypes takes.
api: Any = llama_cpp.llama_cpp
VERSION: str = llama_cpp.__version__

# The levels of ggml.h. The package's own table is wrong, and hides errors.
_LEVELS = {1: logging.DEBUG, 2: logging.INFO, 3: logging.WARNING, 4: logging.ERROR}

_log = logging.getLogger("llama.cpp")
_log.addHandler(logging.NullHandler())
_this_thread = threading.local()


@dataclass(slots=True)
class CapturedLog:
    lines: list[str] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)

    @property
    def first_error(self) -> str:
        """Without the name of the C function that opens each line."""
        return self.errors[0].partition(": ")[2][:300] if self.errors else "unknown"


@contextmanager
def captured_log() -> Iterator[CapturedLog]:
    """What llama.cpp logs on this thread: its only way to tell causes and sizes."""
    _this_thread.captured = captured = CapturedLog()
    try:
        yield captured
    finally:
        del _this_thread.captured


@contextmanager
def quiet_when(is_expected: Callable[[], bool]) -> Iterator[None]:
    """Keeps this thread's errors out of the log for as long as they are expected."""
    _this_thread.is_expected = is_expected
    try:
        yield
    finally:
        del _this_thread.is_expected


def _receive(level: int, text: bytes, _user_data: object) -> None:
    line = text.decode(errors="replace").strip()
    if level not in _LEVELS or not line or getattr(_this_thread, "is_expected", bool)():
        return
    if captured := getattr(_this_thread, "captured", None):
        captured.lines.append(line)
        if _LEVELS[level] == logging.ERROR:
            captured.errors.append(line)
    _log.log(_LEVELS[level], "%s", line)


log_callback = api.llama_log_callback(_receive)  # C keeps only a pointer to it.
api.llama_log_set(log_callback, ctypes.c_void_p())
BACKENDS = load_backends()
api.llama_backend_init()
