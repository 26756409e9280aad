"""Chats for tests."""

from dataclasses import replace
from pathlib import Path

from antiphon.core.chat import (
    Attachment,
    Chat,
    ChatRecord,
    ChatSettings,
    Message,
    Reply,
    ReplyStats,
    Role,
    StopReason,
    new_id,
)
from antiphon.core.errors import Fix, Problem
from antiphon.core.sampling import Sampling

SETTINGS = ChatSettings(
    "Be brief. 简短",
    Sampling(temperature=0.25, seed=7, stop=("\n\n", "END"), grammar='root ::= "a"'),
    thinking=False,
    preset_name="Terse",
    model_path=Path("/models/模型 é.gguf"),
)
DOCUMENT = Attachment("report.txt", "Line one\r\nZeile zwei \0 第三行")


def linear(*texts, title="", **fields):
    """The user and the model take turns."""
    chat_id = new_id()
    messages = []
    for place, text in enumerate(texts):
        reply = Reply("Smol", stop_reason=StopReason.END_OF_TURN) if place % 2 else None
        role = Role.ASSISTANT if reply else Role.USER
        parent_id = messages[-1].id if messages else None
        messages.append(Message(new_id(), chat_id, parent_id, role, text, 10.0 + place, (), reply))
    leaf_id = messages[-1].id if messages else None
    return ChatRecord(Chat(chat_id, 1.0, 2.0, title, leaf_id=leaf_id, **fields), tuple(messages))


def elaborate(**fields):
    """Two versions of a reply, with the older on show, and no field left at its default."""
    record = linear("Why?", "Because.", title="Full 标题", pinned=True, folder="Work", **fields)
    question, answer = record.messages
    reply = Reply(
        "Smol",
        (0, 49_151, 2**31 - 1),
        "tokenizer-1",
        seed=2**32 - 2,
        starts_in_reasoning=True,
        dropped_messages=2,
        stats=ReplyStats(9, 4, 3, 0.125, 31.7),
        stop_reason=StopReason.FAILED,
        problem=Problem("Needs {n}.", "Ask {who}.", Fix.LARGER_POOL, {"n": 3, "who": "me"}),
    )
    retry = replace(answer, id=new_id(), text="Hm.</think>No 😀", created_at=12.0, reply=reply)
    chat = replace(
        record.chat,
        settings=SETTINGS,
        draft="half a thou",
        draft_attachments=(Attachment("draft.py", "x = 1"), DOCUMENT),
        keep_warm=True,
    )
    return ChatRecord(chat, (replace(question, attachments=(DOCUMENT,)), answer, retry))


def saved(store, record):
    store.save_chat(record.chat, record.messages)
    return record


def streaming(record, text):
    chat = record.chat
    return Message("live", chat.id, chat.leaf_id, Role.ASSISTANT, text, 99.0, reply=Reply("Smol"))


def texts(messages):
    return [message.text for message in messages]


def only_chat(store):
    (chat_id,) = store.chat_ids()
    return store.load(chat_id)
