"""Antiphon's JSON: a chat by itself, and the parts of an archive of everything."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from antiphon.core.chat import Attachment, Chat, ChatGroup, ChatRecord, Message, Preset

VERSION = 1
CHAT = "antiphon-chat"
# In an archive, an attachment's text is the name of the file in `DOCUMENTS` that holds it.
ARCHIVED_CHAT = "antiphon-archived-chat"
PRESETS = "antiphon-presets"
DOCUMENTS = "documents"


@dataclass(frozen=True, slots=True)
class ChatFile:
    format: str
    version: int
    chat: Chat
    group: ChatGroup | None
    messages: tuple[Message, ...]


@dataclass(frozen=True, slots=True)
class PresetsFile:
    format: str
    version: int
    presets: tuple[Preset, ...]


def with_attachments(record: ChatRecord, swap: Callable[[Attachment], Attachment]) -> ChatRecord:
    def swapped(attachments: tuple[Attachment, ...]) -> tuple[Attachment, ...]:
        return tuple(map(swap, attachments))

    return ChatRecord(
        replace(record.chat, draft_attachments=swapped(record.chat.draft_attachments)),
        tuple(replace(each, attachments=swapped(each.attachments)) for each in record.messages),
    )
