"""A small rotating log that is safe to share: it holds no text of any chat."""

import logging
import os
import re
import sys
import threading
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from logging.handlers import RotatingFileHandler
from pathlib import Path
from typing import Any

from antiphon.core.errors import AntiphonError

log = logging.getLogger(__name__)

# The C functions whose lines tell of files and memory. Others quote grammars and tokens.
_LOADING = re.compile(
    r"(ggml|gguf|load|create_tensor|print_info|sched_reserve|graph_reserve|resolve_fused_ops"
    r"|llama_(model|context|init|kv_cache|memory|adapter))\w*: "
)


class _WithoutChatText(logging.Formatter):
    """Messages of exceptions and of libraries may quote what caused them, so they are left out."""

    def format(self, record: logging.LogRecord) -> str:
        line = f"{self.formatTime(record)} {record.levelname} {record.name}: {_message(record)}"
        if record.exc_info and (error := record.exc_info[1]):
            return f"{line}\n{_places(error)}"
        return line


def _message(record: logging.LogRecord) -> str:
    if record.name == "llama.cpp":
        line = record.getMessage()
        if _LOADING.match(line):
            return line
        function = re.match(r"[a-z_]+: ", line)
        return f"{function[0] if function else ''}(text left out)"
    if record.name.partition(".")[0] != "antiphon":
        return f"{record.funcName}: (text left out)"
    values = tuple(_kind(v) if isinstance(v, BaseException) else v for v in record.args or ())
    return str(record.msg) % values if values else str(record.msg)


def _kind(error: BaseException) -> str:
    """With its cause, where that is a fixed text."""
    if isinstance(error, AntiphonError):
        return error.problem.cause
    number = error.errno if isinstance(error, OSError) else None
    return f"{type(error).__name__} {os.strerror(number) if number else ''}".rstrip()


def _places(error: BaseException) -> str:
    chain = [error]
    while (earlier := chain[-1].__cause__ or chain[-1].__context__) and earlier not in chain:
        chain.append(earlier)
    parts = ("".join(traceback.format_tb(link.__traceback__)) + _kind(link) for link in chain)
    return "\nwhich came from\n".join(parts)


safe_text = _WithoutChatText().format


class _LogFile(RotatingFileHandler):
    def format(self, record: logging.LogRecord) -> str:
        return safe_text(record)

    def handleError(self, record: logging.LogRecord) -> None:
        """A log that cannot be written stops nothing. The usual report would print the record."""


@contextmanager
def logging_to(file: Path) -> Iterator[None]:
    """Exceptions that nothing caught, on any thread, are logged too."""
    handler = _LogFile(file, maxBytes=1_000_000, backupCount=3, encoding="utf-8", delay=True)
    root, usual_hooks = logging.getLogger(), (sys.excepthook, threading.excepthook)
    root.addHandler(handler)
    for name in ("antiphon", "llama.cpp"):
        logging.getLogger(name).setLevel(logging.INFO)
    log.info("Started")
    sys.excepthook = lambda _type, error, _trace: log.error("Unhandled exception", exc_info=error)
    threading.excepthook = lambda ended: log.error("A thread failed", exc_info=ended.exc_value)
    try:
        yield
    finally:
        sys.excepthook, threading.excepthook = usual_hooks
        root.removeHandler(handler)
        with suppress(OSError):
            handler.close()


def log_loop_failure(_loop: object, context: dict[str, Any]) -> None:
    """asyncio's own handler would log the arguments of the callback that failed."""
    log.error("A callback failed", exc_info=context.get("exception"))
