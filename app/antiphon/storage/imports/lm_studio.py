"""A conversation file of LM Studio's."""

import re
from collections import Counter
from dataclasses import replace
from pathlib import PurePosixPath
from typing import Any

from msgspec import Struct, field

from antiphon.core.chat import ChatRecord, ChatSettings
from antiphon.storage.codec import from_plain
from antiphon.storage.imports.turns import (
    PICTURE,
    Turn,
    assemble,
    dated_chat,
    missing_file,
    stable_id,
)


class _Part(Struct, rename="camel"):
    type: str = "text"
    text: str = ""
    is_structural: bool = False
    file_type: str = ""
    file_identifier: str = ""
    name: str | None = None


class _Style(Struct):
    type: str = ""


class _Model(Struct):
    identifier: str | None = None


class _Step(Struct, rename="camel"):
    type: str
    step_identifier: str = ""
    content: list[_Part] | str = ""
    style: _Style | None = None
    gen_info: _Model | None = None


class _Sender(Struct, rename="camel"):
    sender_name: str | None = None


class _Version(Struct, rename="camel"):
    role: str
    content: list[_Part] | str = ""
    steps: list[_Step] = field(default_factory=list)
    sender_info: _Sender | None = None


class _Message(Struct, rename="camel"):
    versions: list[_Version]
    currently_selected: int = 0


class _Setting(Struct):
    key: str
    value: Any = None


class _Config(Struct):
    fields: list[_Setting] = field(default_factory=list)


class _Conversation(Struct, rename="camel"):
    messages: list[_Message]
    name: str | None = None
    created_at: float | None = None
    user_last_messaged_at: float | None = None
    pinned: bool | None = None
    client_input: str | None = None
    system_prompt: str | None = None
    per_chat_prediction_config: _Config | None = None


def read_conversation(value: object, path: PurePosixPath) -> ChatRecord:
    talk = from_plain(value, _Conversation)
    # There is no ID inside. The file is named after the time that it was made.
    stamp = re.match(r"(\d{13})\b", path.name)
    identity = float(stamp[1]) if stamp else talk.created_at or (path.name, talk.name)
    turns, leaf_key = _turns(talk.messages)
    chat = replace(
        dated_chat(stable_id("lm-studio", identity), talk.created_at, talk.user_last_messaged_at),
        title=talk.name or "",
        pinned=bool(talk.pinned),
        folder=_folder(path),
        draft=talk.client_input or "",
        settings=ChatSettings(_system_prompt(talk, turns)),
    )
    return assemble(chat, turns, leaf_key)


def _turns(messages: list[_Message]) -> tuple[list[Turn], str | None]:
    """A message's versions are siblings, and the chat goes on from the selected one."""
    turns: list[Turn] = []
    parent = None
    for message in messages:
        siblings = []
        seen: Counter[str] = Counter()
        for version in message.versions:
            turn = _turn(version, parent)
            # Messages have no IDs either, and their places shift when one is deleted.
            content = stable_id(parent, turn.role, *turn.reasoning, *turn.texts)
            seen[content] += 1
            turn.key = f"{content}/{seen[content]}"
            turn.created_at = turn.created_at or (turns[-1].created_at if turns else None)
            turns.append(turn)
            siblings.append(turn.key)
        if siblings:
            selected = message.currently_selected
            parent = siblings[selected if 0 <= selected < len(siblings) else -1]
    return turns, parent


def _turn(version: _Version, parent: str | None) -> Turn:
    sender = (version.sender_info and version.sender_info.sender_name) or ""
    turn = Turn("", parent, version.role, model_name=sender)
    blocks = [step for step in version.steps if step.type == "contentBlock"]
    if not blocks:
        turn.texts.append(_text(version.content))
    for step in blocks:
        is_thought = step.style is not None and step.style.type == "thinking"
        (turn.reasoning if is_thought else turn.texts).append(_text(step.content))
        turn.model_name = turn.model_name or (step.gen_info and step.gen_info.identifier) or ""
        if stamp := re.match(r"\d{13}", step.step_identifier):
            turn.created_at = float(stamp[0])
    return turn


def _text(content: list[_Part] | str) -> str:
    if isinstance(content, str):
        return content
    files = [
        PICTURE if part.file_type == "image" else missing_file(part.name or part.file_identifier)
        for part in content
        if part.type == "file"
    ]
    words = "".join(part.text for part in content if not part.is_structural)
    return "\n\n".join([*files, words]).strip("\n")


def _system_prompt(talk: _Conversation, turns: list[Turn]) -> str:
    settings = talk.per_chat_prediction_config.fields if talk.per_chat_prediction_config else []
    candidates = [
        *(each.value for each in settings if each.key == "llm.prediction.systemPrompt"),
        talk.system_prompt,
        *(text for turn in turns if turn.role == "system" for text in turn.texts),
    ]
    return next((text for text in candidates if text and isinstance(text, str)), "")


def _folder(path: PurePosixPath) -> str:
    _, found, below = f"/{path.parent}/".rpartition("/conversations/")
    return below.strip("/") if found else ""
