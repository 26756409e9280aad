"""Stopping a decode from another thread."""

import ctypes
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from antiphon.llama.binding import api, quiet_when

# llama.cpp asks after each of a step's thousand operations, and a Python callback would wait for
# the GIL each time. strlen answers in C: 0 for an empty string, and 1 once its first byte is set.
_C_LIBRARY = ctypes.CDLL("msvcrt" if sys.platform == "win32" else None)
_IS_SET = ctypes.cast(_C_LIBRARY.strlen, api.ggml_abort_callback)


@contextmanager
def stopped_by(context: Any, flag: bytearray) -> Iterator[None]:
    """`flag` is two bytes, the second always zero. Only the CPU back end looks at it."""
    view = ctypes.c_char.from_buffer(flag)
    api.llama_set_abort_callback(context, _IS_SET, ctypes.addressof(view))
    try:
        with quiet_when(lambda: bool(flag[0])):
            yield
    finally:
        api.llama_set_abort_callback(context, api.ggml_abort_callback(), None)
