"""The end of the log file, followed while it is in view."""

from pathlib import Path

from PySide6.QtCore import QFileSystemWatcher, QTimer
from PySide6.QtGui import QFontDatabase, QHideEvent, QShowEvent

from antiphon.services.workers import Workers
from antiphon.ui.dashboard.board.card import Card
from antiphon.ui.dashboard.board.events import bare_text

_TAIL_BYTES = 64 << 10
_DELAY_MS = 500


class LogCard(Card):
    def __init__(self, path: Path, workers: Workers) -> None:
        super().__init__()
        self.name(self.tr("Log"))
        self.summary.setText(str(path))
        self._path, self._workers = path, workers
        font = QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont)
        self.view = bare_text(self.title.text(), font)
        self.view.setLineWrapMode(self.view.LineWrapMode.NoWrap)
        self.view.setPlaceholderText(self.tr("Nothing has been logged yet."))
        self.column.addWidget(self.view, 1)
        self._timer = QTimer(self, singleShot=True, interval=_DELAY_MS)
        self._timer.timeout.connect(self._follow)
        self._watcher = QFileSystemWatcher(self)
        self._watcher.fileChanged.connect(self._follow_soon)
        self._watcher.directoryChanged.connect(self._follow_soon)

    def showEvent(self, _event: QShowEvent) -> None:
        self._follow()

    def hideEvent(self, _event: QHideEvent) -> None:
        self._timer.stop()
        self._stop_watching()

    def _stop_watching(self) -> None:
        if watched := self._watcher.files() + self._watcher.directories():
            self._watcher.removePaths(watched)

    def _follow_soon(self) -> None:
        if not self._timer.isActive():
            self._timer.start()

    def _follow(self) -> None:
        # Anew each time, since rotation puts another file under the name.
        self._stop_watching()
        self._watcher.addPaths([str(self._path), str(self._path.parent)])
        self._workers.spawn(self._read())

    async def _read(self) -> None:
        text, bar = await self._workers.run(_tail, self._path), self.view.verticalScrollBar()
        if text != self.view.toPlainText():
            scrolled, was_at_end = bar.value(), bar.value() == bar.maximum()
            self.view.setPlainText(text)
            bar.setValue(bar.maximum() if was_at_end else scrolled)


def _tail(path: Path) -> str:
    try:
        with path.open("rb") as file:
            if file.seek(max(0, path.stat().st_size - _TAIL_BYTES)):
                file.readline()
            return "\n".join(file.read().decode(errors="replace").splitlines())
    except FileNotFoundError:
        return ""
