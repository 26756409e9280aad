"""A chat's exchanges as tokens."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache

from antiphon.core.chat import ChatSettings, Reply
from antiphon.core.picture import Picture, cannot_see
from antiphon.core.tiles import Tile
from antiphon.engine.exchanges import Exchange
from antiphon.engine.marks import Marks, structure_pattern
from antiphon.engine.sight import Seen, Sight
from antiphon.engine.templates import ChatTemplate, Turn
from antiphon.llama.vocabulary import Vocabulary

# Longer text is counted from samples, so that refusing a huge paste is quick.
COUNTED_CHARACTERS = 500_000
_SAMPLES = 50


@dataclass(frozen=True, slots=True)
class Encoded:
    tokens: list[int]
    text: str
    tiles: tuple[Tile, ...]


class Encoder:
    def __init__(
        self, vocabulary: Vocabulary, template: ChatTemplate, model_name: str, sight: Sight | None
    ) -> None:
        self._model_name = model_name
        self._sight = sight
        self.vocabulary = vocabulary
        self.template = template
        self._structure = structure_pattern(vocabulary, template.source)
        self._count_again = lru_cache(maxsize=8192)(self._count)

    def marks(self, texts: Iterable[str]) -> Marks:
        return Marks(self.vocabulary, self._structure, texts, self.see)

    def see(self, picture: Picture) -> Seen:
        if self._sight is None:
            raise cannot_see(self._model_name)
        return self._sight.see(picture)

    def encode(self, settings: ChatSettings, exchanges: Sequence[Exchange]) -> Encoded:
        """The last exchange has no answer yet."""
        texts = [text for each in exchanges for text in (each.user_text, each.answer)]
        marks = self.marks([settings.system_prompt, *texts])
        turns: list[Turn] = []
        for exchange in exchanges:
            answer = marks.reply(exchange.answer, self.own_tokens(exchange.reply, exchange.answer))
            pictures = "".join(map(marks.picture, exchange.pictures))
            turns += ("user", pictures + marks.text(exchange.user_text)), ("assistant", answer)
        system_prompt = marks.text(settings.system_prompt)
        rendered = self.template.render(system_prompt, turns[:-1], settings.thinking)
        marks.check_pictures(rendered)
        return Encoded(marks.prompt_tokens(rendered), marks.unmarked(rendered), marks.tiles)

    def plain_tokens(self, text: str) -> list[int]:
        marks = self.marks([text])
        return marks.tokens(marks.text(text))

    def count_tokens(self, text: str) -> int:
        if len(text) <= COUNTED_CHARACTERS:
            return self._count_again(text)
        width, stride = COUNTED_CHARACTERS // _SAMPLES // 4, len(text) // _SAMPLES
        sample = "".join(text[at : at + width] for at in range(0, len(text), stride))
        return round(self._count(sample) * len(text) / len(sample))

    def own_tokens(self, reply: Reply | None, text: str) -> tuple[int, ...]:
        """Empty unless they are this tokenizer's, and still spell the text."""
        vocabulary = self.vocabulary
        if not (reply and reply.tokens and reply.tokenizer_id == vocabulary.identity):
            return ()
        is_known = min(reply.tokens) >= 0 and max(reply.tokens) < vocabulary.size
        return reply.tokens if is_known and vocabulary.text(reply.tokens) == text else ()

    def _count(self, text: str) -> int:
        return len(self.plain_tokens(text))
