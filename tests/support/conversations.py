from antiphon.core.chat import Attachment, ChatSettings, Message, Reply, Role
from antiphon.core.request import Conversation


def user(text, **files):
    attachments = tuple(
        Attachment(name, content) if isinstance(content, str) else Attachment(name, "", content)
        for name, content in files.items()
    )
    return Message("", "", None, Role.USER, text, 0.0, attachments)


def assistant(text, **reply):
    return Message("", "", None, Role.ASSISTANT, text, 0.0, reply=Reply(**reply))


def reply_of(sent):
    """The message that a finished request would be saved as."""
    identity = sent.request.prompt.tokenizer_id
    return assistant(sent.text, tokens=tuple(sent.tokens), tokenizer_id=identity)


def conversation(*messages, **settings):
    messages = (user(message) if isinstance(message, str) else message for message in messages)
    return Conversation(ChatSettings(**settings), tuple(messages))
