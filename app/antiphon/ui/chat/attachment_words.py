"""What chips and previews say about an attachment."""

from collections.abc import Sequence
from itertools import groupby

from PySide6.QtCore import QCoreApplication

from antiphon.core.chat import Attachment
from antiphon.services.chats.gauge import Fill


def size_words(attachment: Attachment, fill: Fill | None) -> tuple[str, str]:
    """The text, and the role of the label that shows it."""
    if fill is None or attachment not in fill.attachment_tokens:
        if attachment.picture:
            return QCoreApplication.translate("Attachment", "Picture"), "muted"
        pattern = QCoreApplication.translate("Attachment", "{count} characters")
        return pattern.format(count=f"{len(attachment.text):,}"), "muted"
    tokens, room = fill.attachment_tokens[attachment], fill.room_for(attachment)
    pattern = (
        QCoreApplication.translate("Attachment", "{tokens} tokens, room for {room}")
        if tokens <= room
        else QCoreApplication.translate("Attachment", "{tokens} tokens, only {room} fit")
    )
    words = pattern.format(tokens=f"{tokens:,}", room=f"{room:,}")
    return words, "muted" if tokens <= room else "danger"


def blank_page_words(pages: Sequence[int]) -> str:
    runs = [
        [page for _, page in run] for _, run in groupby(enumerate(pages), lambda at: at[1] - at[0])
    ]
    spans = ", ".join(f"{run[0]}-{run[-1]}" if run[1:] else str(run[0]) for run in runs)
    pattern = (
        QCoreApplication.translate("Attachment", "Pages {pages} have no text that can be read.")
        if len(pages) > 1
        else QCoreApplication.translate("Attachment", "Page {pages} has no text that can be read.")
    )
    return pattern.format(pages=spans) if pages else ""
