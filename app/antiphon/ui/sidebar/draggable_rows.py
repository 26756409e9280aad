"""Rows of chats that can be dragged to a folder or a heading."""

from PySide6.QtCore import QMimeData, QPoint, Qt, Signal
from PySide6.QtGui import QDrag, QDragEnterEvent, QDragLeaveEvent, QDragMoveEvent, QDropEvent

from antiphon.ui.rows import Row, RowList
from antiphon.ui.sidebar.outline import FolderKey, Section
from antiphon.ui.theme import Theme

SELECTED_CHATS = "application/x-antiphon-selected-chats"


class DraggableRows(RowList):
    # (FolderKey | Section): where the selected chats were dropped.
    dropped = Signal(object)

    def __init__(self, theme: Theme, name: str) -> None:
        super().__init__(theme, name)
        self.setSelectionMode(self.SelectionMode.ExtendedSelection)
        self.setDragDropMode(self.DragDropMode.DragDrop)

    def startDrag(self, _actions: Qt.DropAction) -> None:
        if (row := self.current_row()) and isinstance(row.key, str):
            drag, data = QDrag(self), QMimeData()
            data.setData(SELECTED_CHATS, b"")
            drag.setMimeData(data)
            drag.setPixmap(self.viewport().grab(self.visualRect(self.currentIndex())))
            drag.setHotSpot(QPoint(-12, -12))
            drag.exec(Qt.DropAction.MoveAction)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(event.mimeData().hasFormat(SELECTED_CHATS))

    def dragMoveEvent(self, event: QDragMoveEvent) -> None:
        super().dragMoveEvent(event)  # Scrolls near an edge.
        self._aim(self._place_at(event))
        event.setAccepted(self.drop_target is not None)

    def dragLeaveEvent(self, event: QDragLeaveEvent) -> None:
        super().dragLeaveEvent(event)
        self._aim(None)

    def dropEvent(self, event: QDropEvent) -> None:
        self.stopAutoScroll()
        self._aim(None)
        if place := self._place_at(event):
            event.accept()
            self.dropped.emit(place.key)

    def _aim(self, place: Row | None) -> None:
        self.drop_target = place
        self.viewport().update()

    def _place_at(self, event: QDropEvent) -> Row | None:
        """The folder or heading that the row under the pointer belongs to."""
        above = self.rows[: self.indexAt(event.position().toPoint()).row() + 1]
        place = next((r for r in reversed(above) if isinstance(r.key, FolderKey | Section)), None)
        return None if place is None or place.key is Section.FOLDERS else place
