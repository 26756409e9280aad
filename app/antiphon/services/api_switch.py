"""Keeps the window's API server as the settings say it should be."""

import asyncio
import socket
from collections import deque
from collections.abc import Callable
from dataclasses import replace
from typing import Any, Protocol

from PySide6.QtCore import QObject, Signal

from antiphon.core.errors import AntiphonError, Problem
from antiphon.core.folders import Folders
from antiphon.core.settings import ApiSettings
from antiphon.services.api_history import ApiRecord
from antiphon.services.api_key import current_key, new_key
from antiphon.services.api_parts import ApiParts
from antiphon.services.api_port import listen_on
from antiphon.services.preferences import Preferences
from antiphon.services.workers import Workers

KEPT_RECORDS = 200


class Server(Protocol):
    async def stop(self) -> None: ...


# Blocking, since the first call loads the HTTP libraries.
StartServer = Callable[[socket.socket, ApiParts, Callable[[ApiRecord], None]], Server]


class ApiSwitch(QObject):
    changed = Signal()
    failed = Signal(object)  # Problem
    recorded = Signal()

    def __init__(
        self,
        parts: ApiParts,
        start_server: StartServer,
        preferences: Preferences,
        workers: Workers,
        folders: Folders,
    ) -> None:
        super().__init__()
        self._parts, self._start_server = parts, start_server
        self._preferences, self._workers, self._folders = preferences, workers, folders
        self._server: Server | None = None
        self._turn = asyncio.Lock()
        self._is_closed = False
        # None unless the server is running.
        self.port: int | None = None
        self.problem: Problem | None = None
        # The newest first.
        self.records: deque[ApiRecord] = deque(maxlen=KEPT_RECORDS)
        preferences.changed.connect(self._follow_settings)

    @property
    def settings(self) -> ApiSettings:
        return self._preferences.settings.api

    @property
    def key(self) -> str:
        """Empty until the API has been switched on."""
        return self._parts.key

    def update(self, **changes: Any) -> None:
        self._preferences.update(api=replace(self.settings, **changes))

    def start(self) -> None:
        """Also tries again, after a failure."""
        self._workers.spawn(self._settle())

    def renew_key(self) -> None:
        self._workers.spawn(self._renew_key())

    async def close(self) -> None:
        self._is_closed = True
        await self._settle()

    def _follow_settings(self) -> None:
        if self.settings != self._parts.settings:
            self._parts.settings = self.settings
            self.start()

    async def _settle(self) -> None:
        async with self._turn:
            port = self.settings.port if self.settings.enabled and not self._is_closed else None
            self.problem = None
            if self._server and port != self.port:
                server, self._server, self.port = self._server, None, None
                await server.stop()
            try:
                if port is not None and not self._server:
                    await self._open(port)
            except AntiphonError as error:
                self._fail(error.problem)
            self.changed.emit()

    async def _open(self, port: int) -> None:
        self._parts.key = await self._workers.run(current_key, self._folders)
        listener = listen_on(port)
        self.port = listener.getsockname()[1]
        self._server = await self._workers.run(
            self._start_server, listener, self._parts, self._record_soon
        )

    async def _renew_key(self) -> None:
        try:
            self._parts.key = await self._workers.run(new_key, self._folders)
        except AntiphonError as error:
            self._fail(error.problem)
        self.changed.emit()

    def _fail(self, problem: Problem) -> None:
        self.problem = problem
        self.failed.emit(problem)

    def _record_soon(self, record: ApiRecord) -> None:
        self._parts.gui_loop.call_soon_threadsafe(self._record, record)

    def _record(self, record: ApiRecord) -> None:
        self.records.appendleft(record)
        self.recorded.emit()
