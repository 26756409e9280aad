"""A small rotating log that is safe to share: it holds no text of any chat."""

import logging
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from logging.handlers import RotatingFileHandler
from pathlib import Path
from typing import Any

log = logging.getLogger(__name__)


class _WithoutExceptionText(logging.Formatter):
    """An exception's message may quote the text that caused it, so only its type is kept."""

    def format(self, record: logging.LogRecord) -> str:
        record.exc_text = None  # Another handler may have left its own rendering there.
        return super().format(record)

    def formatException(self, exc_info: Any) -> str:
        kind, _error, trace = exc_info
        return "".join(traceback.format_tb(trace)) + getattr(kind, "__name__", "")


@contextmanager
def logging_to(folder: Path) -> Iterator[None]:
    handler = RotatingFileHandler(
        folder / "antiphon.log", maxBytes=1_000_000, backupCount=3, encoding="utf-8"
    )
    handler.setFormatter(_WithoutExceptionText("%(asctime)s %(levelname)s %(name)s: %(message)s"))
    root, usual_hook = logging.getLogger(), sys.excepthook
    root.addHandler(handler)
    logging.getLogger("antiphon").setLevel(logging.INFO)
    sys.excepthook = lambda *error: log.error("Unhandled exception", exc_info=error)
    try:
        yield
    finally:
        sys.excepthook = usual_hook
        root.removeHandler(handler)
        handler.close()


def log_loop_failure(_loop: object, context: dict[str, Any]) -> None:
    """asyncio's own handler would log the arguments of the callback that failed."""
    log.error("A callback failed", exc_info=context.get("exception"))
