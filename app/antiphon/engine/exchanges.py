"""A branch of messages as the strictly alternating turns that templates insist on."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from antiphon.core.chat import Attachment, Message, Reply, Role
from antiphon.core.picture import Picture
from antiphon.core.reasoning import split_reply


@dataclass(frozen=True, slots=True)
class Exchange:
    # The index of its first message in the branch.
    start: int
    attachments: tuple[Attachment, ...] = ()
    question: str = ""
    # Without its reasoning, which models are trained not to see again.
    answer: str = ""
    # Set if the answer is one reply exactly as generated, so that its tokens can be reused.
    reply: Reply | None = None
    # They come before all of the user's text, and are dropped with it.
    pictures: tuple[Picture, ...] = ()

    @property
    def user_text(self) -> str:
        """Files come first, so that all questions about one file share its KV."""
        files = (f"[File: {file.name}]\n{file.text}\n[End of file]" for file in self.attachments)
        return _joined(*files, self.question)


def exchanges_of(messages: Sequence[Message]) -> list[Exchange]:
    """Deleting and importing can leave two messages of one role in a row. They are joined."""
    exchanges: list[Exchange] = []
    for index, message in enumerate(messages):
        is_user = message.role is Role.USER
        if not exchanges or (is_user and exchanges[-1].answer):
            exchanges.append(Exchange(index))
        last = exchanges[-1]
        if is_user:
            attached = message.attachments
            last = replace(
                last,
                attachments=(*last.attachments, *(file for file in attached if not file.picture)),
                pictures=(*last.pictures, *(file.picture for file in attached if file.picture)),
                question=_joined(last.question, message.text),
            )
        elif (answer := _answer(message)).strip():
            answer = _joined(last.answer, answer)
            last = replace(
                last, answer=answer, reply=message.reply if answer == message.text else None
            )
        exchanges[-1] = last
    if not exchanges or exchanges[-1].answer:
        exchanges.append(Exchange(len(messages)))
    return exchanges


def without_first(exchanges: Sequence[Exchange], count: int) -> list[Exchange]:
    """Their attachments stay, and move to the first exchange that is left."""
    files = tuple(file for exchange in exchanges[: count + 1] for file in exchange.attachments)
    return [replace(exchanges[count], attachments=files), *exchanges[count + 1 :]]


def _answer(message: Message) -> str:
    opened = message.reply is not None and message.reply.starts_in_reasoning
    return split_reply(message.text, opened).answer


def _joined(*parts: str) -> str:
    return "\n\n".join(filter(None, parts))
