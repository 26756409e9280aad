"""A thread of Jan's: thread.json, and messages.jsonl with a message on each line."""

import json
from dataclasses import replace

from msgspec import UNSET, Struct, UnsetType, field

from antiphon.core.chat import Attachment, ChatRecord, ChatSettings
from antiphon.storage.codec import from_plain
from antiphon.storage.imports.turns import PICTURE, Turn, assemble, dated_chat, stable_id


class _Text(Struct):
    value: str | None = None


class _Part(Struct):
    type: str = "text"
    text: _Text | None = None


class _InlineFile(Struct):
    name: str = ""
    content: str = ""


class _Links(Struct):
    # Absent in a thread that has never branched, and null at the top of one that has.
    parent_id: str | UnsetType | None = field(default=UNSET, name="parentId")
    active_child_id: str | None = field(default=None, name="activeChildId")
    inline_file_contents: list[_InlineFile] | None = None


class _Message(Struct):
    id: str | int
    role: str
    thread_id: str | int | None = None
    content: list[_Part] | None = None
    created_at: float | None = None
    metadata: _Links | None = None


class _Model(Struct):
    id: str | int = ""


class _Assistant(Struct):
    instructions: str | None = None
    model: _Model | None = None


class _Marks(Struct):
    is_favorite: bool | None = None
    active_root_id: str | None = field(default=None, name="activeRootId")


class _Thread(Struct):
    id: str | int | None = None
    title: str | None = None
    created: float | None = None
    updated: float | None = None
    model: _Model | None = None
    assistants: list[_Assistant] | None = None
    metadata: _Marks | None = None


def read_thread(description: object, lines: list[str]) -> tuple[ChatRecord, list[int]]:
    """Also gives the numbers of the lines that could not be read, as a crash leaves them."""
    thread = from_plain(description, _Thread)
    messages, bad_lines = _messages(lines)
    if bad_lines and not messages:
        raise ValueError("no line holds a message")
    assistant = (thread.assistants or [_Assistant()])[0]
    marks = thread.metadata or _Marks()
    first = messages[0] if messages else _Message("", "")
    chat = replace(
        dated_chat(
            stable_id("jan", thread.id or first.thread_id or first.id),
            # Jan sets the thread's own time of creation again with every change.
            first.created_at or thread.created,
            thread.updated,
        ),
        title=thread.title or "",
        pinned=bool(marks.is_favorite),
        settings=ChatSettings(assistant.instructions or ""),
    )
    model_name = str((assistant.model or thread.model or _Model()).id).strip("*")
    turns: list[Turn] = []
    for message in messages:
        turns.append(_turn(message, turns[-1].key if turns else None, model_name))
    choices: dict[str | None, str | None] = {None: marks.active_root_id}
    choices |= {str(each.id): each.metadata.active_child_id for each in messages if each.metadata}
    return assemble(chat, turns, _leaf(turns, choices)), bad_lines


def _messages(lines: list[str]) -> tuple[list[_Message], list[int]]:
    messages: dict[str, _Message] = {}
    bad_lines = []
    for number, line in enumerate(lines, 1):
        if line.strip():
            try:
                # Encoding it fails on the bytes that were not text.
                message = from_plain(json.loads(line.encode()), _Message)
                messages[str(message.id)] = message
            except ValueError:
                bad_lines.append(number)
    return list(messages.values()), bad_lines


def _turn(message: _Message, previous: str | None, model_name: str) -> Turn:
    links = message.metadata or _Links()
    # Some releases saved replies with a null parent by mistake.
    is_unlinked = links.parent_id is None and message.role == "assistant"
    parent = previous if is_unlinked or isinstance(links.parent_id, UnsetType) else links.parent_id
    turn = Turn(str(message.id), parent, message.role, message.created_at, model_name)
    for part in message.content or ():
        text = PICTURE if part.type == "image_url" else (part.text and part.text.value) or ""
        (turn.reasoning if part.type == "reasoning" else turn.texts).append(text)
    files = links.inline_file_contents or ()
    turn.attachments = [Attachment(file.name, file.content) for file in files if file.content]
    return turn


def _leaf(turns: list[Turn], choices: dict[str | None, str | None]) -> str | None:
    """Down from the top, by the chosen child or else the newest."""
    children: dict[str | None, list[str]] = {}
    for turn in turns:
        children.setdefault(turn.parent, []).append(turn.key)
    key = None
    while below := children.pop(key, None):
        key = choices[key] if choices.get(key) in below else below[-1]
    return key
