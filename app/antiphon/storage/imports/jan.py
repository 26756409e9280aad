"""A thread of Jan's: thread.json, and messages.jsonl with a message on each line."""

import json
import re
from base64 import b64decode
from dataclasses import replace
from datetime import date, timedelta
from typing import Any

from msgspec import UNSET, Struct, UnsetType, field

from antiphon.core.chat import Attachment, ChatRecord, ChatSettings
from antiphon.core.errors import AntiphonError
from antiphon.core.picture_files import read_picture
from antiphon.storage.codec import from_plain
from antiphon.storage.imports.turns import (
    PICTURE,
    Turn,
    assemble,
    dated_chat,
    missing_file,
    stable_id,
)

# Jan lists a message's files at the end of its text, and hides the list when it shows it.
_FILE_LIST = re.compile(r"^\[ATTACHED_FILES\]\n((?:- .*\n)*)\[/ATTACHED_FILES\]\Z", re.M)
_FILE_NAME = re.compile(r", name: (.*?)(?:, (?:type|size|chunks|mode): .*)?$", re.M)


class _Text(Struct):
    value: str | None = None


class _Address(Struct):
    url: str | None = None


class _Part(Struct):
    type: str = "text"
    text: _Text | None = None
    image_url: _Address | None = None


class _InlineFile(Struct):
    name: str = ""
    content: str = ""


class _Links(Struct):
    # Absent in a thread that has never branched, and null at the top of one that has.
    parent_id: str | UnsetType | None = field(default=UNSET, name="parentId")
    active_child_id: str | None = field(default=None, name="activeChildId")
    inline_file_contents: list[_InlineFile] | None = None
    # Where a release saved it. The thread names only the model that was chosen last.
    model: Any = None


class _Message(Struct):
    id: str | int
    role: str
    thread_id: str | int | None = None
    content: list[_Part] | None = None
    created_at: float | None = None
    # Its name in early releases.
    created: float | None = None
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
    chat = dated_chat(
        stable_id("jan", thread.id or first.thread_id or first.id),
        # Jan sets the thread's own time of creation again with every change.
        first.created_at or thread.created,
        thread.updated,
    )
    day = date(1970, 1, 1) + timedelta(seconds=chat.created_at)
    instructions = (assistant.instructions or "").replace("{{current_date}}", str(day))
    chat = replace(
        chat,
        title=thread.title or "",
        pinned=bool(marks.is_favorite),
        settings=ChatSettings(instructions),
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
    created_at = message.created_at or message.created
    model_name = links.model if isinstance(links.model, str) else model_name
    turn = Turn(str(message.id), parent, message.role, created_at, model_name)
    files = links.inline_file_contents or ()
    turn.attachments = [Attachment(file.name, file.content) for file in files if file.content]
    for part in message.content or ():
        text = (part.text and part.text.value) or ""
        if part.type == "image_url":
            _add_picture(turn, (part.image_url and part.image_url.url) or "")
        elif part.type == "reasoning":
            turn.reasoning.append(text)
        else:
            _add_text(turn, text)
    return turn


def _add_text(turn: Turn, text: str) -> None:
    if listed := _FILE_LIST.search(text):
        inline = {attachment.name for attachment in turn.attachments}
        names = _FILE_NAME.findall(listed[1])
        turn.texts += [missing_file(name) for name in names if name not in inline]
        text = text[: listed.start()].rstrip()
    turn.texts.append(text)


def _add_picture(turn: Turn, url: str) -> None:
    """Only a picture that lies in the address itself: nothing is fetched."""
    try:
        picture = read_picture(b64decode(url.partition(";base64,")[2]), "")
    except (ValueError, AntiphonError):
        turn.texts.append(PICTURE)
    else:
        turn.attachments.append(Attachment(f"picture.{picture.format}", "", picture))


def _leaf(turns: list[Turn], choices: dict[str | None, str | None]) -> str | None:
    """Down from the top, by the chosen child or else the newest."""
    children: dict[str | None, list[str]] = {}
    for turn in turns:
        children.setdefault(turn.parent, []).append(turn.key)
    key = None
    while below := children.pop(key, None):
        key = choices[key] if choices.get(key) in below else below[-1]
    return key
