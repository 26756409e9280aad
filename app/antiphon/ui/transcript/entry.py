"""What a transcript is fed."""

from dataclasses import dataclass

from antiphon.core.chat import Message, Role
from antiphon.core.reasoning import ReplyParts, split_reply


@dataclass(frozen=True, slots=True)
class BranchEntry:
    """A message and its place among its siblings: version 2 of 3."""

    message: Message
    version: int = 1
    versions: int = 1


def is_streaming(message: Message) -> bool:
    return message.reply is not None and message.reply.stop_reason is None


def parts_of(message: Message) -> ReplyParts:
    if message.role is Role.USER:
        return ReplyParts("", message.text)
    opened = message.reply is not None and message.reply.starts_in_reasoning
    return split_reply(message.text, opened, is_streaming(message))
