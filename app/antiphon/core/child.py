"""A killable process for work that cannot be cancelled or trusted."""

import multiprocessing
import os
import signal
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.connection import Connection
from typing import Any, Self, TypeVar, cast

from antiphon.core.progress import Watch

T = TypeVar("T")

_POLL_S = 0.05


class ChildDied(Exception):
    """The process ended without an answer: a native abort, or a kill."""


class ChildProcess:
    """Runs module-level functions one at a time, starting again after a death or a kill."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._running: tuple[multiprocessing.process.BaseProcess, Connection] | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_error: object) -> None:
        self.close()

    def call(
        self,
        function: Callable[..., T],
        *arguments: object,
        watch: Watch | None = None,
        timeout_s: float | None = None,
        on_wait: Callable[[], None] = lambda: None,
    ) -> T:
        """Raises what `function` raises, or ChildDied, TimeoutError or WorkCancelled."""
        with self._lock:
            try:
                pipe = self._pipe()
                pipe.send((function, arguments))
                # The clock starts once the child has imported the function's module.
                _wait(pipe, watch, None, on_wait)
                failed, outcome = _wait(pipe, watch, timeout_s, on_wait)
            except (EOFError, ConnectionError):
                raise ChildDied(f"exit status {self._kill()}") from None
            except BaseException:
                self._kill()
                raise
        if failed:
            raise outcome
        return cast(T, outcome)

    def close(self) -> None:
        with self._lock:
            self._kill()

    def _pipe(self) -> Connection:
        if self._running and not self._running[0].is_alive():
            self._kill()
        if self._running is None:
            # A fork would copy Qt's and OpenMP's locks without their threads.
            spawner = multiprocessing.get_context("spawn")
            ours, theirs = spawner.Pipe()
            process = spawner.Process(target=_serve, args=(theirs,), daemon=True)
            with theirs:
                process.start()
            self._running = process, ours
        return self._running[1]

    def _kill(self) -> int | None:
        if self._running is None:
            return None
        (process, pipe), self._running = self._running, None
        process.kill()
        process.join()
        status = process.exitcode
        process.close()
        pipe.close()
        return status


def _wait(
    pipe: Connection, watch: Watch | None, timeout_s: float | None, on_wait: Callable[[], None]
) -> Any:
    started = time.monotonic()
    while not pipe.poll(_POLL_S):
        if watch:
            watch.check()
        if timeout_s is not None and time.monotonic() - started > timeout_s:
            raise TimeoutError
        on_wait()
    return pipe.recv()


def _serve(pipe: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is the parent's to handle.
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    with suppress(EOFError, ConnectionError):  # The parent has gone.
        while True:
            function, arguments = pipe.recv()
            pipe.send(None)
            try:
                pipe.send((False, function(*arguments)))
            except Exception as error:
                pipe.send((True, error))


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
