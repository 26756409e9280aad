"""The menu that files chats, for the sidebar and the menu bar."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QLineEdit, QMenu, QWidget

from antiphon.services.chat_list import ChatList, Entry
from antiphon.ui.dialogs import FormDialog, present
from antiphon.ui.plain_text import plain_caption


class FolderMenu(QMenu):
    def __init__(
        self, parent: QMenu, window: QWidget, chats: ChatList, chosen: Callable[[], list[Entry]]
    ) -> None:
        super().__init__(self.tr("Move to folder"), parent)
        self._window, self._chats, self._chosen = window, chats, chosen
        self.aboutToShow.connect(self._fill)

    def _fill(self) -> None:
        chats, entries = self._chats, self._chosen()
        self.clear()
        for name in chats.folders:
            action = self.addAction(plain_caption(name), partial(chats.move, entries, name))
            action.setEnabled(any(entry.folder != name for entry in entries))
        self.addSeparator()
        self.addAction(self.tr("New folder…"), partial(self._ask_for_name, entries))
        if any(entry.folder for entry in entries):
            self.addAction(self.tr("No folder"), partial(chats.move, entries, ""))

    def _ask_for_name(self, entries: list[Entry]) -> None:
        chats = self._chats
        dialog = FormDialog(self._window, self.tr("New folder"), self.tr("Create"))
        name = QLineEdit()
        dialog.add_field(self.tr("Name"), name)
        dialog.accept_button.setEnabled(False)
        name.textChanged.connect(lambda text: dialog.accept_button.setEnabled(bool(text.strip())))
        dialog.accepted.connect(lambda: chats.move(entries, name.text().strip()))
        present(dialog)
        name.setFocus()
