"""macOS gives a double-clicked file to the app as an event, never as an argument."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QEvent
from PySide6.QtGui import QFileOpenEvent
from PySide6.QtWidgets import QApplication


class DesktopApplication(QApplication):
    """A subclass, because an event filter would see every event of every widget."""

    def __init__(self) -> None:
        self._early_files: list[Path] = []
        self._open: Callable[[Path], None] = self._early_files.append
        super().__init__(["antiphon"])

    def open_files_with(self, open_file: Callable[[Path], None]) -> None:
        """The file that started the app arrives before there is a window for it."""
        self._open = open_file
        while self._early_files:
            open_file(self._early_files.pop(0))

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QFileOpenEvent) and event.file():
            self._open(Path(event.file()))
            return True
        return super().event(event)
