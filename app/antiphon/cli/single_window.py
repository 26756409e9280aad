"""One window for each data folder: a later launch hands its file to the first, and ends."""

import hashlib
import json
import os
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import cast

from PySide6.QtCore import QLockFile
from PySide6.QtNetwork import QLocalServer, QLocalSocket

from antiphon.cli.desktop_application import DesktopApplication
from antiphon.core.errors import AntiphonError

# Wayland lets a window come forward only with the token that the launcher gave.
_ACTIVATION_TOKEN = "XDG_ACTIVATION_TOKEN"
_PATIENCE_S = 30
_RETRY_MS = 100


class SingleWindow:
    """The lock says that a window exists, even while it starts or closes and cannot answer."""

    def __init__(self, data: Path) -> None:
        self._data = data
        self._address = f"antiphon-{hashlib.sha256(bytes(data.resolve())).hexdigest()[:16]}"
        self._lock = QLockFile(str(data / "window.lock"))
        # Age only clears a lock that no process holds open, such as one left empty by a crash.
        self._lock.setStaleLockTime(1000)
        self._server = QLocalServer()

    def claim_or_hand_over(self, model: Path | None, patience_s: float = _PATIENCE_S) -> bool:
        """True if this process is to open the window."""
        deadline = time.monotonic() + patience_s
        while not self._lock.tryLock(_RETRY_MS):
            if self._lock.error() != QLockFile.LockError.LockFailedError:
                break  # A full or read-only folder, which the window will explain.
            if self._hand_over(model, deadline):
                return False
            if time.monotonic() > deadline:
                raise AntiphonError(
                    "Antiphon is already open on {folder}, but does not answer.",
                    "Wait for it, or end its process and try again.",
                    folder=str(self._data),
                )
        return True

    @contextmanager
    def receiving(self, on_launch: Callable[[Path | None], None]) -> Iterator[None]:
        def accept() -> None:
            socket = self._server.nextPendingConnection()
            socket.readyRead.connect(lambda: _answer(socket, on_launch))
            socket.disconnected.connect(socket.deleteLater)

        QLocalServer.removeServer(self._address)
        self._server.setSocketOptions(QLocalServer.SocketOption.UserAccessOption)
        self._server.newConnection.connect(accept)
        self._server.listen(self._address)
        cast(DesktopApplication, DesktopApplication.instance()).open_files_with(on_launch)
        try:
            yield
        finally:
            self._server.close()

    def close(self) -> None:
        self._lock.unlock()

    def _hand_over(self, model: Path | None, deadline: float) -> bool:
        socket = QLocalSocket()
        socket.connectToServer(self._address)
        if not socket.waitForConnected(_RETRY_MS):
            return False
        launch = [model and str(model.absolute()), os.environ.get(_ACTIVATION_TOKEN)]
        socket.write(json.dumps(launch).encode() + b"\n")
        return socket.waitForReadyRead(max(_RETRY_MS, int((deadline - time.monotonic()) * 1000)))


def _answer(socket: QLocalSocket, on_launch: Callable[[Path | None], None]) -> None:
    if not socket.canReadLine():
        return
    model, token = json.loads(bytes(socket.readLine().data()))
    if token:
        os.environ[_ACTIVATION_TOKEN] = token
    on_launch(Path(model) if model else None)
    socket.write(b"\n")
    socket.flush()
