"""Redrawing no more often than needed, since the engine wants every core."""

from PySide6.QtCore import QElapsedTimer, QTimer
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from antiphon.services.telemetry import Telemetry
from antiphon.ui.dashboard.owners import Owners

_REFRESH_MS = 1000
# The first change after a rest, or a click on the dashboard, is answered this soon.
_QUICK_MS = 60


class LiveView(QWidget):
    """Refreshes after a change, at most once a second, and never while hidden."""

    def __init__(self, telemetry: Telemetry, owners: Owners) -> None:
        super().__init__()
        self.telemetry, self.owners = telemetry, owners
        self._since_refresh = QElapsedTimer()
        self._since_refresh.start()
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self._refresh_if_seen)
        telemetry.changed.connect(self.refresh_soon)
        telemetry.memory_sampled.connect(self._show_memory_if_seen)
        owners.changed.connect(self.refresh_soon)

    @property
    def is_seen(self) -> bool:
        return self.isVisible() and not self.window().isMinimized()

    def refresh_soon(self) -> None:
        if not self._timer.isActive() and self.is_seen:
            self._timer.start(max(_QUICK_MS, _REFRESH_MS - self._since_refresh.elapsed()))

    def refresh_quickly(self) -> None:
        self._timer.start(_QUICK_MS)

    def showEvent(self, _event: QShowEvent) -> None:
        self._refresh_all()

    def refresh(self) -> None:
        raise NotImplementedError

    def show_memory(self) -> None:
        raise NotImplementedError

    def _refresh_all(self) -> None:
        self._since_refresh.restart()
        self.refresh()
        self.show_memory()

    def _refresh_if_seen(self) -> None:
        if self.is_seen:
            self._refresh_all()

    def _show_memory_if_seen(self) -> None:
        if self.is_seen and not self._timer.isActive():
            self.show_memory()
