"""What a tab can be asked to do, and what each of those is called."""

from collections.abc import Callable, Mapping
from enum import Enum, auto

from PySide6.QtCore import QObject
from PySide6.QtGui import QAction, QKeySequence


class Command(Enum):
    STOP = auto()
    SEND_TO_ALL = auto()
    ATTACH = auto()
    REGENERATE = auto()
    CONTINUE = auto()
    EDIT = auto()
    FORK = auto()
    DELETE = auto()
    UNDO_DELETE = auto()
    ADD_PANE = auto()
    EXPORT_ANSWERS = auto()
    SETTINGS = auto()
    KEEP_WARM = auto()
    FIND = auto()
    FIND_NEXT = auto()
    FIND_PREVIOUS = auto()
    GO_TO_COMPOSER = auto()
    GO_TO_MESSAGES = auto()


# What can be done at this moment.
Offer = Mapping[Command, Callable[[], object]]

SECTION_STARTS = (Command.REGENERATE, Command.ADD_PANE, Command.SETTINGS, Command.FIND)


class CommandAction(QAction):
    def __init__(self, command: Command, parent: QObject) -> None:
        super().__init__(parent)
        standard = QKeySequence.StandardKey
        wordings: dict[Command, tuple[str, str | QKeySequence.StandardKey]] = {
            Command.STOP: (self.tr("Stop"), "Esc"),
            Command.SEND_TO_ALL: (self.tr("Send to all visible tabs"), "Ctrl+Shift+Return"),
            Command.ATTACH: (self.tr("Attach files…"), "Ctrl+Shift+A"),
            Command.REGENERATE: (self.tr("Regenerate the last reply"), "Ctrl+R"),
            Command.CONTINUE: (self.tr("Continue the last reply"), "Ctrl+Shift+R"),
            Command.EDIT: (self.tr("Edit my last message"), "Ctrl+E"),
            Command.FORK: (self.tr("Fork into a new tab"), "Ctrl+Shift+B"),
            Command.DELETE: (self.tr("Delete the last message"), ""),
            Command.UNDO_DELETE: (self.tr("Restore deleted messages"), ""),
            Command.ADD_PANE: (self.tr("Add a pane to the comparison"), ""),
            Command.EXPORT_ANSWERS: (self.tr("Export the answers…"), ""),
            Command.SETTINGS: (self.tr("Chat settings"), "Ctrl+I"),
            Command.KEEP_WARM: (self.tr("Keep warm"), ""),
            Command.FIND: (self.tr("Find in this chat"), standard.Find),
            Command.FIND_NEXT: (self.tr("Find next"), standard.FindNext),
            Command.FIND_PREVIOUS: (self.tr("Find previous"), standard.FindPrevious),
            Command.GO_TO_COMPOSER: (self.tr("Go to the composer"), "Ctrl+L"),
            Command.GO_TO_MESSAGES: (self.tr("Go to the messages"), "F6"),
        }
        caption, keys = wordings[command]
        self.command = command
        self.setText(caption)
        self.setShortcut(QKeySequence(keys))
        self.setCheckable(command is Command.KEEP_WARM)
