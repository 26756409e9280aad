"""What every kind of tab has: a body, a composer and a settings panel."""

from abc import abstractmethod
from functools import cached_property, partial

from PySide6.QtCore import QMimeData, Qt, Signal
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QFocusEvent, QKeyEvent, QShowEvent
from PySide6.QtWidgets import QWidget

from antiphon.core.errors import Fix, Problem
from antiphon.services.chats.open_chat import OpenChat
from antiphon.services.chats.open_chats import OpenChats
from antiphon.ui.chat.command import Command, Offer
from antiphon.ui.chat.composer import Composer
from antiphon.ui.chat.editor import local_files
from antiphon.ui.chat.tab_frame import TabFrame
from antiphon.ui.controls import column
from antiphon.ui.theme import Theme, set_role

_SHORTCUT_MODIFIERS = ~(Qt.KeyboardModifier.ShiftModifier | Qt.KeyboardModifier.KeypadModifier)


class Tab(QWidget):
    """Its widgets are made when it is first shown, so a tab out of sight costs next to nothing."""

    # The title, `busy` or the offer.
    changed = Signal()
    closing = Signal()
    chat_opened = Signal(object)  # OpenChat, held for the tab that it should get
    dismissed = Signal()
    fix_requested = Signal(object, object)  # Problem, Path | None

    def __init__(self, key: str, chats: OpenChats, theme: Theme) -> None:
        super().__init__()
        self.key = key
        self._chats = chats
        self._theme = theme
        self._is_built = False
        set_role(self, "surface")
        self.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)
        self.setAcceptDrops(True)

    @property
    @abstractmethod
    def members(self) -> list[OpenChat]:
        """Its chats. The first holds the draft."""

    @property
    @abstractmethod
    def title(self) -> str: ...

    @property
    def chat(self) -> OpenChat:
        return self.members[0]

    @property
    def chat_ids(self) -> list[str]:
        return [chat.id for chat in self.members]

    @property
    def color_index(self) -> int:
        return self.chat.color_index

    @property
    def busy(self) -> bool:
        return any(chat.busy for chat in self.members)

    def title_of(self, chat: OpenChat) -> str:
        """Tells a member from the others, outside the tab."""
        return chat.title or self.title

    @cached_property
    def frame(self) -> TabFrame:
        frame = TabFrame(self._make_body(), self._chats, self._theme, self.offer)
        frame.submitted.connect(self._send)
        frame.stop_requested.connect(self.stop)
        frame.fix_requested.connect(lambda problem: self._fix(problem, self.chat))
        frame.panel_closed.connect(self.setFocus)
        self._set_up(frame)
        layout = column(frame)
        self.setLayout(layout)
        frame.show()
        # Qt has already laid out a widget by the time that it tells it that it is shown.
        layout.activate()
        self._is_built = True
        self.changed.connect(self._follow_busy)
        frame.composer.set_busy(self.busy)
        return frame

    @property
    def composer(self) -> Composer:
        return self.frame.composer

    @abstractmethod
    def reveal(self, message_id: str) -> None: ...

    def send_text(self, text: str) -> None:
        self.chat.draft.set_text(text)
        self.composer.submit()

    def stop(self) -> None:
        for chat in self.members:
            self._chats.replies.stop(chat)

    def release(self) -> None:
        """The tab is closing for good."""
        self.closing.emit()
        if self._is_built:
            self.composer.release()

    def offer(self) -> Offer:
        if not self._is_built:
            return {}
        always: Offer = {
            Command.ATTACH: lambda: self._go_to_composer().pick_files(),
            Command.SETTINGS: partial(self.frame.toggle_panel, self.chat),
            Command.GO_TO_COMPOSER: self._go_to_composer,
        }
        return {**always, **({Command.STOP: self.stop} if self.busy else {}), **self._own_offer()}

    def showEvent(self, _event: QShowEvent) -> None:
        if not self._is_built:
            self.frame.show()
            self.changed.emit()

    def focusInEvent(self, _event: QFocusEvent) -> None:
        frame = self.frame
        (frame.panel if frame.panel and frame.is_covered else self._writing_in()).setFocus()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Words typed after a click among the messages are meant for the composer."""
        panel, letter = self.frame.panel, event.text().strip()
        is_typed = letter and letter.isprintable() and not event.modifiers() & _SHORTCUT_MODIFIERS
        if is_typed and not (panel and panel.isAncestorOf(self.focusWidget())):
            self._go_to_composer().editor.insertPlainText(letter)
        else:
            super().keyPressEvent(event)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if _is_for_composer(event.mimeData()):
            _accept_as_copy(event)

    def dropEvent(self, event: QDropEvent) -> None:
        if _is_for_composer(event.mimeData()):
            _accept_as_copy(event)
            self._go_to_composer().editor.insertFromMimeData(event.mimeData())

    @abstractmethod
    def _make_body(self) -> QWidget: ...

    @abstractmethod
    def _set_up(self, frame: TabFrame) -> None:
        """Gives the frame its composer."""

    @abstractmethod
    def _send(self) -> None: ...

    @abstractmethod
    def _own_offer(self) -> Offer: ...

    def _writing_in(self) -> Composer:
        return self.composer

    def _go_to_composer(self) -> Composer:
        self.frame.uncover()
        self._writing_in().setFocus()
        return self._writing_in()

    def _follow_busy(self) -> None:
        self.composer.set_busy(self.busy)

    def _fix(self, problem: Problem, chat: OpenChat) -> None:
        if problem.fix is Fix.EDIT_SAMPLING:
            self.frame.show_panel(chat).go_to_sampling()
        elif problem.fix is Fix.CHOOSE_MODEL and chat.settings.model_path:
            # The window's choice would not reach a chat that names its own model.
            self.frame.show_panel(chat).model_box.setFocus()
        else:
            self.fix_requested.emit(problem, self._chats.models.path_for(chat.settings))


def _is_for_composer(data: QMimeData) -> bool:
    """A model file is for the window."""
    if files := local_files(data):
        return all(path.suffix.lower() != ".gguf" for path in files)
    return data.hasText() or data.hasImage()


def _accept_as_copy(event: QDropEvent) -> None:
    """Accepting a move would let the source delete its file."""
    event.setDropAction(Qt.DropAction.CopyAction)
    event.accept()
