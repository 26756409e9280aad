"""A chat's exchanges as tokens."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from antiphon.core.chat import ChatSettings, Reply
from antiphon.engine.exchanges import Exchange
from antiphon.engine.marks import Marks, structure_pattern
from antiphon.engine.templates import ChatTemplate, Turn
from antiphon.llama.vocabulary import Vocabulary


@dataclass(frozen=True, slots=True)
class Encoded:
    tokens: list[int]
    text: str


class Encoder:
    def __init__(self, vocabulary: Vocabulary, template: ChatTemplate) -> None:
        self.vocabulary = vocabulary
        self.template = template
        self._structure = structure_pattern(vocabulary, template.source)

    def marks(self, texts: Iterable[str]) -> Marks:
        return Marks(self.vocabulary, self._structure, texts)

    def encode(self, settings: ChatSettings, exchanges: Sequence[Exchange]) -> Encoded:
        """The last exchange has no answer yet."""
        texts = [text for each in exchanges for text in (each.user_text, each.answer)]
        marks = self.marks([settings.system_prompt, *texts])
        turns: list[Turn] = []
        for exchange in exchanges:
            answer = marks.reply(exchange.answer, self.own_tokens(exchange.reply, exchange.answer))
            turns += ("user", marks.text(exchange.user_text)), ("assistant", answer)
        system_prompt = marks.text(settings.system_prompt)
        rendered = self.template.render(system_prompt, turns[:-1], settings.thinking)
        return Encoded(marks.prompt_tokens(rendered), marks.unmarked(rendered))

    def plain_tokens(self, text: str) -> list[int]:
        marks = self.marks([text])
        return marks.tokens(marks.text(text))

    def own_tokens(self, reply: Reply | None, text: str) -> tuple[int, ...]:
        """Empty unless they are this tokenizer's, and still spell the text."""
        vocabulary = self.vocabulary
        if not (reply and reply.tokens and reply.tokenizer_id == vocabulary.identity):
            return ()
        is_known = min(reply.tokens) >= 0 and max(reply.tokens) < vocabulary.size
        return reply.tokens if is_known and vocabulary.text(reply.tokens) == text else ()
