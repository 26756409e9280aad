"""The ways of asking a model for a reply."""

from dataclasses import dataclass

from antiphon.core.chat import Attachment, Message, Role
from antiphon.core.request import Conversation
from antiphon.services.chats.open_chat import OpenChat


@dataclass(frozen=True, slots=True)
class Turn:
    chat: OpenChat
    conversation: Conversation

    @property
    def last(self) -> Message:
        return self.conversation.messages[-1]


def asking(chat: OpenChat, text: str, attachments: tuple[Attachment, ...]) -> Turn:
    return Turn(chat, chat.upcoming(text, attachments))


def rewording(
    chat: OpenChat, message_id: str, text: str, attachments: tuple[Attachment, ...]
) -> Turn:
    parent_id = chat.tree[message_id].parent_id
    version = chat.compose(parent_id, Role.USER, text, attachments)
    return Turn(chat, Conversation(chat.settings, (*chat.tree.path_to(parent_id), version)))


def regenerating(chat: OpenChat, message_id: str) -> Turn | None:
    """Another answer to a question, given the question or an answer to it."""
    messages = chat.tree.path_to(message_id)
    while messages and messages[-1].role is Role.ASSISTANT:
        messages = messages[:-1]
    return Turn(chat, Conversation(chat.settings, messages)) if messages else None


def continuing(chat: OpenChat) -> Turn:
    """Lengthens the last reply, or answers the last message if that is a question."""
    return Turn(chat, Conversation(chat.settings, chat.branch))
