"""Antiphon's own JSON, which may have been edited, or made by someone else."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache, partial
from string import Formatter
from typing import Any

from antiphon.core.chat import Attachment, ChatGroup, ChatRecord, Message, Preset, StopReason
from antiphon.core.errors import AntiphonError, Problem
from antiphon.core.picture_files import read_picture
from antiphon.storage import own_format
from antiphon.storage.codec import from_plain
from antiphon.storage.imports.refusals import NEWER, ODD_FIELD, LeftOut
from antiphon.storage.tree import parents_first

# The year 3000, past which Windows cannot show a date.
_LAST_TIME = 32_503_680_000


def read_chat(
    value: dict[str, Any], read_document: Callable[[str], bytes]
) -> tuple[ChatRecord, ChatGroup | None]:
    file = from_plain(_known_version(value), own_format.ChatFile)
    chat, group = file.chat, file.group
    messages = parents_first(_checked(message, chat.id) for message in file.messages)
    times = [chat.updated_at, *(each.created_at for each in (chat, group, *messages) if each)]
    if not all(0 <= time < _LAST_TIME for time in times):
        raise LeftOut(ODD_FIELD, field="created_at / updated_at")
    if chat.leaf_id not in {message.id for message in messages}:
        chat = replace(chat, leaf_id=messages[-1].id if messages else None)
    record = ChatRecord(replace(chat, group_id=group.id if group else None), messages)
    is_archived = file.format == own_format.ARCHIVED_CHAT
    swap = partial(_unpacked, read_document) if is_archived else _checked_attachment
    return own_format.with_attachments(record, cache(swap)), group


def read_presets(value: dict[str, Any]) -> tuple[Preset, ...]:
    return from_plain(_known_version(value), own_format.PresetsFile).presets


def _known_version(value: dict[str, Any]) -> dict[str, Any]:
    if from_plain(value.get("version"), int) > own_format.VERSION:
        raise LeftOut(NEWER)
    return value


def _unpacked(read_document: Callable[[str], bytes], attachment: Attachment) -> Attachment:
    content = read_document(attachment.text)
    if attachment.text.endswith(".txt"):
        return Attachment(attachment.name, content.decode())
    return _picture(attachment.name, content)


def _checked_attachment(attachment: Attachment) -> Attachment:
    return _picture(attachment.name, attachment.picture.data) if attachment.picture else attachment


def _picture(name: str, content: bytes) -> Attachment:
    try:
        return Attachment(name, "", read_picture(content, name))
    except AntiphonError as error:
        raise LeftOut(ODD_FIELD, field=name[:200]) from error


def _checked(message: Message, chat_id: str) -> Message:
    reply = message.reply
    if reply and not all(0 <= token < 2**31 for token in reply.tokens):
        raise LeftOut(ODD_FIELD, field="reply.tokens")
    if reply and reply.problem:
        _check_patterns(reply.problem)
    if reply and reply.stop_reason is None:
        # It was exported while it streamed, and nobody here will finish it.
        reply = replace(reply, stop_reason=StopReason.INTERRUPTED)
    return replace(message, chat_id=chat_id, reply=reply)


def _check_patterns(problem: Problem) -> None:
    """They are filled in whenever the reply is shown, so that has to work."""
    for _, name, spec, _ in Formatter().parse(f"{problem.cause} {problem.remedy}"):
        if name is not None and (name not in problem.values or len(spec or "") > 4):
            raise LeftOut(ODD_FIELD, field="reply.problem")
    try:
        str(problem)
    except LookupError as error:
        raise LeftOut(ODD_FIELD, field="reply.problem") from error
