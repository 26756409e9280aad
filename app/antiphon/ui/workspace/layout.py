"""Bringing the window back as it was, after a crash as after a quit."""

import asyncio
import json
import logging
from typing import Any

from PySide6.QtCore import QByteArray, QEvent, QObject, QTimer
from PySide6.QtWidgets import QSplitter, QWidget

from antiphon.services.archive import Archive
from antiphon.ui.sidebar.tree import ChatTree
from antiphon.ui.workspace.workspace import Workspace

_SAVE_DELAY_MS = 500
_CHANGES = {QEvent.Type.Resize, QEvent.Type.Move, QEvent.Type.Show, QEvent.Type.Hide}

log = logging.getLogger(__name__)


class SavedLayout(QObject):
    def __init__(
        self, columns: QSplitter, workspace: Workspace, tree: ChatTree, archive: Archive
    ) -> None:
        super().__init__(columns)
        self._columns, self._workspace, self._archive = columns, workspace, archive
        self._tree = tree
        self._panels = list(filter(None, map(columns.widget, range(columns.count()))))
        self.is_restored = False
        self._timer = QTimer(self, singleShot=True, interval=_SAVE_DELAY_MS)
        self._timer.timeout.connect(self._save)
        tree.chosen.connect(self._save_soon)
        workspace.tabs_changed.connect(self._save_soon)
        workspace.current_changed.connect(self._save_soon)
        workspace.grid.dockWidgetAdded.connect(self._watch_dock)
        for widget in (columns.window(), *self._panels):
            widget.installEventFilter(self)

    async def restore(self) -> None:
        if saved := await self._archive.window_state():
            try:
                await self._apply(json.loads(saved))
            except (ValueError, KeyError, TypeError):
                log.warning("The saved layout is damaged", exc_info=True)
        self.is_restored = True

    def save_for_last_time(self) -> None:
        """Closing hides and resizes everything, which must not be remembered."""
        self._save()
        self.is_restored = False

    def eventFilter(self, _watched: QObject, event: QEvent) -> bool:
        if event.type() in _CHANGES:
            self._save_soon()
        return False

    def _watch_dock(self, dock: QWidget) -> None:
        dock.installEventFilter(self)

    def _save_soon(self) -> None:
        if not self._timer.isActive():
            self._timer.start()

    def _save(self) -> None:
        if not self.is_restored:
            return
        workspace = self._workspace
        state = {
            "geometry": _text(self._columns.window().saveGeometry()),
            "columns": _text(self._columns.saveState()),
            "hidden": [panel.isHidden() for panel in self._panels],
            "collapsed": sorted(self._tree.collapsed),
            "tabs": list(workspace.docks),
            "current": workspace.current and workspace.current.key,
            "grid": bytes(workspace.grid.saveState().data()).decode(),
        }
        self._archive.save_window_state(json.dumps(state).encode())

    async def _apply(self, state: dict[str, Any]) -> None:
        self._columns.window().restoreGeometry(_binary(state["geometry"]))
        self._columns.restoreState(_binary(state["columns"]))
        for panel, hidden in zip(self._panels, state["hidden"], strict=True):
            panel.setHidden(hidden)
        self._tree.collapse(state.get("collapsed", ()))
        workspace, keys, grid = self._workspace, state["tabs"], state["grid"]
        saved_tabs = await asyncio.gather(*map(workspace.factory.open, keys))
        if not any(saved_tabs):
            return
        tabs = {}
        for key, saved in zip(keys, saved_tabs, strict=True):
            # An empty tab is never saved, but it has a place in the grid.
            tabs[key] = tab = saved or workspace.factory.new_chat()
            grid = grid.replace(key, tab.key)
            workspace.add(tab)
        workspace.grid.restoreState(QByteArray(grid.encode()))
        workspace.show_tab(tabs.get(state["current"], tab))


def _text(binary: QByteArray) -> str:
    return bytes(binary.data()).hex()


def _binary(text: str) -> QByteArray:
    return QByteArray(bytes.fromhex(text))
