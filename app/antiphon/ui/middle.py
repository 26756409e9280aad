"""The window's middle column: any notices, above the tabs or the welcome page."""

from collections.abc import Iterable

from PySide6.QtCore import QEvent, QObject
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QFrame, QStackedLayout, QVBoxLayout, QWidget

from antiphon.ui.theme import set_role
from antiphon.ui.workspace.workspace import Workspace

_MARGIN = 8


class Middle(QFrame):
    def __init__(self, banners: Iterable[QWidget], workspace: Workspace, welcome: QWidget) -> None:
        super().__init__()
        set_role(self, "surface")
        self._banners, self._workspace, self._welcome = list(banners), workspace, welcome
        self._above = QVBoxLayout()
        for banner in self._banners:
            self._above.addWidget(banner)
            banner.installEventFilter(self)
        self._pages = QStackedLayout()
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(0)
        column.addLayout(self._above)
        column.addLayout(self._pages, 1)
        # Only now: a stack without a parent would show its first page as a window.
        self._pages.addWidget(welcome)
        self._pages.addWidget(workspace)
        self._above.setSpacing(_MARGIN)
        workspace.tabs_changed.connect(self._turn_page)

    def showEvent(self, _event: QShowEvent) -> None:
        if not self._workspace.docks:
            self._welcome.setFocus()

    def eventFilter(self, _banner: QObject, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.ShowToParent, QEvent.Type.HideToParent):
            margin = 0 if all(banner.isHidden() for banner in self._banners) else _MARGIN
            self._above.setContentsMargins(margin, margin, margin, margin)
        return False

    def _turn_page(self) -> None:
        if self._workspace.docks:
            self._pages.setCurrentWidget(self._workspace)
        elif self._pages.currentWidget() is self._workspace:
            self._pages.setCurrentWidget(self._welcome)
            self._welcome.setFocus()
