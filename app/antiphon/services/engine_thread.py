"""The engine on its own thread: commands go in on a queue, reports come out on a signal."""

import asyncio

from PySide6.QtCore import QCoreApplication, QEvent, Qt, QThread, Signal, Slot

from antiphon.core.folders import Folders
from antiphon.core.report import StepReport
from antiphon.core.settings import Settings
from antiphon.engine.commands import Command, Quit
from antiphon.engine.disk_cache import DiskCache
from antiphon.engine.engine import Engine

# Grammars and graphs recurse deeply, and on macOS a thread gets only 512 KB.
_STACK_BYTES = 16 << 20


class EngineThread(QThread):
    # Emitted on the GUI thread, so that any callable may be connected.
    reported = Signal(object)
    # The same reports, on the engine's thread: a direct connection must only hand them on.
    published = Signal(object)

    def __init__(self, folders: Folders, settings: Settings) -> None:
        super().__init__()
        self.setObjectName("engine")
        self.setStackSize(_STACK_BYTES)
        self.disk_cache = DiskCache(folders.kv_cache, settings.disk_cache_mb << 20)
        self.is_closing = False
        self._engine = Engine(self.disk_cache, self.published.emit)
        self.published.connect(self._deliver, Qt.ConnectionType.QueuedConnection)

    def post(self, command: Command) -> None:
        self._engine.post(command)

    def run(self) -> None:
        try:
            self._engine.run()
        finally:
            self.disk_cache.close()

    async def close(self) -> None:
        """Returns once every request has had its last update and the disk cache is written."""
        self.is_closing = True
        self.post(Quit())
        while not self.wait(0):
            await asyncio.sleep(0.005)
        QCoreApplication.sendPostedEvents(self, QEvent.Type.MetaCall)

    @Slot(object)
    def _deliver(self, report: StepReport) -> None:
        self.reported.emit(report)
