"""What the exports that people read have in common."""

import re
from base64 import b64encode
from collections.abc import Collection
from pathlib import Path

from antiphon.core.chat import Chat, Message, Role
from antiphon.core.errors import AntiphonError
from antiphon.core.picture import Picture
from antiphon.core.reasoning import ReplyParts, split_reply


def format_of(target: Path, suffixes: Collection[str]) -> str:
    if (suffix := target.suffix.lower()) not in suffixes:
        raise AntiphonError(
            "The name {name} does not say which format to write.",
            "End it with one of these: {suffixes}.",
            name=target.name,
            suffixes=", ".join(suffixes),
        )
    return suffix


def title_of(chat: Chat) -> str:
    return " ".join(chat.title.split()) or "Untitled chat"


def speaker_of(message: Message) -> str:
    if message.role is Role.USER:
        return "You"
    return (message.reply and message.reply.model_name) or "Assistant"


def parts_of(message: Message) -> ReplyParts:
    if message.role is Role.USER:
        return ReplyParts("", message.text)
    return split_reply(message.text, bool(message.reply and message.reply.starts_in_reasoning))


def data_url(picture: Picture) -> str:
    return f"data:image/{picture.format};base64,{b64encode(picture.data).decode()}"


def file_stem(title: str) -> str:
    """A title as a file name that every system accepts."""
    stem = " ".join(re.sub(r'[\x00-\x1f<>:"/\\|?*]', " ", title).split())[:60].strip(". ")
    is_device = re.match(r"(con|prn|aux|nul|com\d|lpt\d) *(\.|$)", stem, re.I)
    return f"chat {stem}".strip() if is_device or not stem else stem
