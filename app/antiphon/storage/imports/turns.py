"""Making a chat of another app's tree of messages."""

import time
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from uuid import NAMESPACE_URL, uuid5

from antiphon.core.chat import Attachment, Chat, ChatRecord, Message, Reply, Role, StopReason
from antiphon.core.titles import title_for
from antiphon.storage.codec import well_formed
from antiphon.storage.tree import nearest_kept, parents_first

PICTURE = "[Picture, not imported]"
_NO_TITLE = ("", "new chat", "new thread", "untitled")
# As seconds this is past the year 5000, so a larger time is in milliseconds.
_MILLISECONDS_FROM = 1e11


@dataclass(slots=True)
class Turn:
    """One node. Unless the user or the model said something in it, its children move up."""

    key: str
    parent: str | None
    role: str = ""
    created_at: float | None = None
    model_name: str = ""
    texts: list[str] = field(default_factory=list)
    reasoning: list[str] = field(default_factory=list)
    attachments: list[Attachment] = field(default_factory=list)

    @property
    def is_shown(self) -> bool:
        has_content = any(self.texts) or any(self.reasoning) or bool(self.attachments)
        return self.role in (Role.USER, Role.ASSISTANT) and has_content


def stable_id(*names: object) -> str:
    """The same on every import, which is what keeps duplicates out."""
    return uuid5(NAMESPACE_URL, well_formed("\0".join(map(str, names)))).hex


def seconds(stamp: float | None) -> float | None:
    if stamp is None or not 0 < stamp < 1000 * _MILLISECONDS_FROM:
        return None
    return stamp / 1000 if stamp > _MILLISECONDS_FROM else stamp


def missing_file(name: str) -> str:
    return f"[File, not imported: {name}]"


def dated_chat(chat_id: str, created: float | None, updated: float | None) -> Chat:
    created_at = seconds(created) or seconds(updated) or time.time()
    return Chat(chat_id, created_at, seconds(updated) or created_at)


def assemble(chat: Chat, turns: Sequence[Turn], leaf_key: str | None) -> ChatRecord:
    shown = {turn.key: turn for turn in turns if turn.is_shown}
    nearest = nearest_kept({turn.key: turn.parent for turn in turns}, shown)
    above = {key: nearest.get(turn.parent) for key, turn in shown.items()}
    leaf_key = nearest.get(leaf_key)

    # Thoughts, and the text on each side of a tool call, are nodes of their own. Chat templates
    # want turns to alternate, so such a run becomes one reply, named after its last node.
    replies = {key for key, turn in shown.items() if turn.role == Role.ASSISTANT}
    continued = {above[key] for key in replies} & replies
    ends = shown.keys() - continued | {above[key] for key in shown.keys() - replies}
    messages = []
    used: set[str] = set()
    # The ends first. Any node that is left after them is in a cycle.
    for key in sorted(shown, key=lambda key: key not in ends):
        if key in used and key not in ends:
            continue
        run = {key: shown[key]}
        parent = above[key]
        while key in replies and parent in replies and parent not in run:
            run[parent] = shown[parent]
            parent = above[parent]
        used.update(run)
        messages.append(_message(chat, list(reversed(run.values())), parent))

    ordered = parents_first(sorted(messages, key=lambda message: message.created_at))
    if not ordered:
        return ChatRecord(chat)
    leaf_id = stable_id(chat.id, leaf_key) if leaf_key and leaf_key in ends else ordered[-1].id
    updated_at = max(chat.updated_at, *(message.created_at for message in ordered))
    title = title_for(ordered[0]) if chat.title.strip().lower() in _NO_TITLE else chat.title
    return ChatRecord(replace(chat, title=title, leaf_id=leaf_id, updated_at=updated_at), ordered)


def _message(chat: Chat, run: list[Turn], parent: str | None) -> Message:
    last = run[-1]
    role = Role(last.role)
    text = "\n\n".join(text for turn in run for text in turn.texts if text)
    if reasoning := "\n\n".join(text for turn in run for text in turn.reasoning if text):
        text = f"<think>\n{reasoning.strip()}\n</think>\n\n{text}"
    reply = Reply(last.model_name, stop_reason=StopReason.END_OF_TURN)
    return Message(
        stable_id(chat.id, last.key),
        chat.id,
        None if parent is None else stable_id(chat.id, parent),
        role,
        text,
        seconds(last.created_at) or chat.created_at,
        tuple(last.attachments),
        reply if role is Role.ASSISTANT else None,
    )
