"""What can be done with a message, and how each action is shown."""

from enum import Enum, auto
from typing import NamedTuple

from PySide6.QtCore import QCoreApplication
from PySide6.QtGui import QKeySequence

from antiphon.core.chat import Role
from antiphon.ui.transcript.entry import BranchEntry, is_streaming


class Action(Enum):
    COPY = auto()
    EDIT = auto()
    REGENERATE = auto()
    CONTINUE = auto()
    FORK = auto()
    DELETE = auto()
    PREVIOUS_VERSION = auto()
    NEXT_VERSION = auto()
    COPY_CODE = auto()
    TOGGLE_REASONING = auto()
    SHOW_MORE = auto()
    OPEN_ATTACHMENT = auto()
    MENU = auto()


class Face(NamedTuple):
    caption: str
    icon: str
    key: str = ""

    @property
    def native_key(self) -> str:
        return QKeySequence(self.key).toString(QKeySequence.SequenceFormat.NativeText)


VERSION_STEPS = {Action.PREVIOUS_VERSION: -1, Action.NEXT_VERSION: 1}


def faces() -> dict[Action, Face]:
    return {
        Action.COPY: Face(QCoreApplication.translate("Transcript", "Copy message"), "copy", "C"),
        Action.EDIT: Face(QCoreApplication.translate("Transcript", "Edit"), "pencil-simple", "E"),
        Action.REGENERATE: Face(
            QCoreApplication.translate("Transcript", "Regenerate"), "arrow-clockwise", "R"
        ),
        Action.CONTINUE: Face(QCoreApplication.translate("Transcript", "Continue"), "play", "G"),
        Action.FORK: Face(
            QCoreApplication.translate("Transcript", "Fork into a new tab"), "git-branch", "F"
        ),
        Action.DELETE: Face(QCoreApplication.translate("Transcript", "Delete"), "trash", "Del"),
        Action.PREVIOUS_VERSION: Face(
            QCoreApplication.translate("Transcript", "Previous version"), "caret-left", "Alt+Left"
        ),
        Action.NEXT_VERSION: Face(
            QCoreApplication.translate("Transcript", "Next version"), "caret-right", "Alt+Right"
        ),
        Action.COPY_CODE: Face(QCoreApplication.translate("Transcript", "Copy code"), "copy", "K"),
        Action.TOGGLE_REASONING: Face(
            QCoreApplication.translate("Transcript", "Show or hide reasoning"), "lightbulb", "T"
        ),
        Action.SHOW_MORE: Face(
            QCoreApplication.translate("Transcript", "Show more"), "caret-down", "M"
        ),
        Action.OPEN_ATTACHMENT: Face(
            QCoreApplication.translate("Transcript", "Open {name}"), "paperclip", "O"
        ),
        Action.MENU: Face(QCoreApplication.translate("Transcript", "More"), "dots-three-bold"),
    }


def message_actions(entry: BranchEntry, is_last: bool, enabled: bool) -> dict[Action, bool]:
    """The actions that apply to a message, and whether each can be taken now."""
    is_reply = entry.message.role is Role.ASSISTANT
    actions = {Action.COPY: True, Action.EDIT: enabled}
    if is_reply:
        actions[Action.REGENERATE] = enabled
    if is_reply and is_last:
        actions[Action.CONTINUE] = enabled
    actions |= {Action.FORK: not is_streaming(entry.message), Action.DELETE: enabled}
    if entry.versions > 1:
        actions[Action.PREVIOUS_VERSION] = enabled and entry.version > 1
        actions[Action.NEXT_VERSION] = enabled and entry.version < entry.versions
    return actions
