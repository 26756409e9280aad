"""The window's ways into the API's dialog."""

from PySide6.QtCore import QObject, QSize
from PySide6.QtWidgets import QToolButton, QWidget

from antiphon.core.errors import Problem
from antiphon.services.api_switch import ApiSwitch
from antiphon.ui.api.dialog import ApiDialog
from antiphon.ui.dialogs import present
from antiphon.ui.notice import Notice, problem_text
from antiphon.ui.theme import Theme


class ApiDoorway(QObject):
    def __init__(self, window: QWidget, theme: Theme, api: ApiSwitch, notice: Notice) -> None:
        super().__init__(window)
        self._window, self._theme, self._api, self._notice = window, theme, api, notice
        # For the top bar, so that a running server is never out of sight.
        self.running = QToolButton(window)
        self.running.setIcon(theme.icon("broadcast", "accent"))
        self.running.setIconSize(QSize(18, 18))
        self.running.setToolTip(self.tr("The local API is on"))
        self.running.setAccessibleName(self.running.toolTip())
        self.running.clicked.connect(self.open)
        api.changed.connect(self._show_state)
        api.failed.connect(self._report)
        self._show_state()

    def open(self) -> None:
        present(ApiDialog(self._window, self._theme, self._api))

    def _show_state(self) -> None:
        self.running.setVisible(self._api.port is not None)

    def _report(self, problem: Problem) -> None:
        if not any(dialog.isVisible() for dialog in self._window.findChildren(ApiDialog)):
            text = self.tr("The local API is not running. {why}").format(why=problem_text(problem))
            self._notice.show_error(text, self.tr("Local API…"), self.open)
