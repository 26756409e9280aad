"""Starting and reopening groups."""

import time

from antiphon.core.chat import ChatGroup, GroupKind, new_id
from antiphon.services.chats.comparison import PANES_RANGE, Comparison
from antiphon.services.chats.open_chats import OpenChats
from antiphon.services.chats.questions import Questions


def new_comparison(chats: OpenChats) -> Comparison:
    saved = _new_group(GroupKind.COMPARE, chats)
    return Comparison(saved, [chats.new(group_id=saved.id) for _ in range(PANES_RANGE[0])], chats)


def new_questions(chats: OpenChats) -> Questions:
    saved = _new_group(GroupKind.QUESTIONS, chats)
    return Questions(saved, [chats.new(group_id=saved.id)], chats)


async def open_group(group_id: str, chats: OpenChats) -> Comparison | Questions | None:
    saved = await chats.archive.group(group_id)
    records = await chats.archive.group_chats(group_id) if saved else []
    if not (saved and records):
        return None
    kind = Comparison if saved.kind is GroupKind.COMPARE else Questions
    return kind(saved, [chats.hold(record) for record in records], chats)


def _new_group(kind: GroupKind, chats: OpenChats) -> ChatGroup:
    saved = ChatGroup(new_id(), kind, "", time.time())
    chats.archive.save_group(saved)
    return saved
