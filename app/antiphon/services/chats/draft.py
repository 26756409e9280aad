"""What is in a composer."""

from PySide6.QtCore import QObject, Signal

from antiphon.core.chat import Attachment


class Draft(QObject):
    text_changed = Signal()
    attachments_changed = Signal()
    changed = Signal()

    def __init__(self, text: str = "", attachments: tuple[Attachment, ...] = ()) -> None:
        super().__init__()
        self.text = text
        self.attachments = attachments
        self.text_changed.connect(self.changed)
        self.attachments_changed.connect(self.changed)

    @property
    def is_empty(self) -> bool:
        return not (self.text.strip() or self.attachments)

    def set_text(self, text: str) -> None:
        if text != self.text:
            self.text = text
            self.text_changed.emit()

    def set_attachments(self, attachments: tuple[Attachment, ...]) -> None:
        if attachments != self.attachments:
            self.attachments = attachments
            self.attachments_changed.emit()

    def joined_with(self, other: "Draft") -> tuple[str, tuple[Attachment, ...]]:
        text = "\n\n".join(filter(None, (self.text, other.text)))
        return text, tuple(dict.fromkeys(self.attachments + other.attachments))

    def take_over(self, other: "Draft") -> None:
        text, attachments = self.joined_with(other)
        self.set_text(text)
        self.set_attachments(attachments)
        other.take(other.text, other.attachments)

    def take(self, text: str, attachments: tuple[Attachment, ...] = ()) -> None:
        """Removes what was sent, and leaves what was added while the model loaded."""
        self.set_text(self.text.removeprefix(text))
        self.set_attachments(tuple(kept for kept in self.attachments if kept not in attachments))
