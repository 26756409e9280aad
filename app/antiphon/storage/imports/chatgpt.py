"""A conversation from ChatGPT's data export."""

import re
from dataclasses import replace
from typing import Any

from msgspec import Struct

from antiphon.core.chat import ChatRecord
from antiphon.storage.codec import from_plain
from antiphon.storage.imports.turns import (
    PICTURE,
    Turn,
    assemble,
    dated_chat,
    missing_file,
    stable_id,
)

# Citations and widgets sit in the text between private-use characters.
_MARKER = re.compile("\ue200[^\ue200\ue201]*\ue201|[\ue203-\ue206]")


class _Author(Struct):
    role: str


class _Thought(Struct):
    content: str | None = None


class _Content(Struct):
    content_type: str = "text"
    parts: list[str | dict[str, Any] | None] | None = None
    text: str | None = None
    language: str | None = None
    thoughts: list[_Thought] | None = None


class _Reference(Struct):
    matched_text: str | None = None
    alt: str | None = None


class _Upload(Struct):
    name: str | None = None


class _Metadata(Struct):
    model_slug: str | None = None
    is_visually_hidden_from_conversation: bool | None = None
    content_references: list[_Reference] | None = None
    attachments: list[_Upload] | None = None


class _Message(Struct):
    author: _Author
    content: _Content | None = None
    create_time: float | None = None
    recipient: str | None = None
    metadata: _Metadata | None = None


class _Node(Struct):
    message: _Message | None = None
    parent: str | None = None


class _Conversation(Struct):
    mapping: dict[str, _Node]
    id: str | None = None
    conversation_id: str | None = None
    title: str | None = None
    create_time: float | None = None
    update_time: float | None = None
    current_node: str | None = None
    default_model_slug: str | None = None
    is_starred: bool | None = None


def read_conversation(value: object) -> ChatRecord:
    talk = from_plain(value, _Conversation)
    identity = talk.conversation_id or talk.id or (talk.create_time, talk.title)
    chat = dated_chat(stable_id("chatgpt", identity), talk.create_time, talk.update_time)
    chat = replace(chat, title=talk.title or "", pinned=bool(talk.is_starred))
    turns = [_turn(key, node, talk.default_model_slug) for key, node in talk.mapping.items()]
    return assemble(chat, turns, talk.current_node)


def _turn(key: str, node: _Node, default_model: str | None) -> Turn:
    message = node.message
    if message is None or message.content is None or message.recipient not in (None, "all"):
        return Turn(key, node.parent)
    metadata = message.metadata or _Metadata()
    if metadata.is_visually_hidden_from_conversation:
        return Turn(key, node.parent)
    content = message.content
    stand_ins = {each.matched_text: each.alt for each in metadata.content_references or ()}
    texts = [
        _MARKER.sub(lambda marker: stand_ins.get(marker[0]) or "", _part_text(part))
        for part in content.parts or ()
    ]
    if content.content_type == "code" and content.text:
        texts.append(f"```{content.language or ''}\n{content.text}\n```")
    if uploads := [missing_file(each.name) for each in metadata.attachments or () if each.name]:
        texts = uploads + [text for text in texts if text != PICTURE]
    return Turn(
        key,
        node.parent,
        message.author.role,
        message.create_time,
        metadata.model_slug or default_model or "",
        texts,
        [thought.content or "" for thought in content.thoughts or ()],
    )


def _part_text(part: str | dict[str, Any] | None) -> str:
    if not isinstance(part, dict):
        return part or ""
    # Spoken turns keep their transcript under "text".
    is_picture = part.get("content_type") == "image_asset_pointer"
    return PICTURE if is_picture else str(part.get("text") or "")
