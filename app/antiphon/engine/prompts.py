"""Conversations to prompts for one loaded model. Blocking, and safe on any thread."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from antiphon.core.chat import Attachment, ChatSettings, Message, Role
from antiphon.core.model import MemoryFamily, PoolShape
from antiphon.core.reasoning import answer_opening, unclosed_reasoning
from antiphon.core.request import ContextUse, Conversation, Prompt
from antiphon.engine import fitting
from antiphon.engine.branching import branch_points
from antiphon.engine.encoding import COUNTED_CHARACTERS, Encoded, Encoder
from antiphon.engine.exchanges import Exchange, exchanges_of, without_first
from antiphon.engine.grammar.settings import grammar_for
from antiphon.engine.tokens import common_length
from antiphon.llama.model import Model


@dataclass(frozen=True, slots=True)
class _Fitted:
    exchanges: list[Exchange]
    # None if the text is so far past the limit that it was only counted.
    encoded: Encoded | None
    tokens: int


class PromptWriter:
    def __init__(
        self, model: Model, encoder: Encoder, shape: PoolShape, past_trained: bool
    ) -> None:
        self._model = model
        self._shape = shape
        self._past_trained = past_trained
        self.encoder = encoder

    def prepare(self, conversation: Conversation) -> Prompt:
        settings, messages = conversation.settings, conversation.messages
        if grammar := grammar_for(settings.sampling):
            # A grammar binds from the first token, which leaves no place for reasoning.
            settings = replace(settings, thinking=False)
        reply_tokens: tuple[int, ...] = ()
        if messages and messages[-1].role is Role.ASSISTANT:
            messages, reply_tokens = messages[:-1], self._tokens_to_continue(messages[-1])

        fitted = self._fit(settings, messages, len(reply_tokens))
        if fitted.encoded is None or fitted.tokens > self._room:
            raise self._refusal(fitted.tokens)
        tokens = fitted.encoded.tokens
        closing = unclosed_reasoning(fitted.encoded.text)
        if grammar and (opening := answer_opening(fitted.encoded.text)):
            tokens, closing = tokens + self._model.vocabulary.tokenize(opening), None
        return Prompt(
            model=self._model.path,
            tokenizer_id=self._model.vocabulary.identity,
            tokens=(*tokens, *reply_tokens),
            branch_points=self._branch_points(settings, fitted.exchanges, tokens),
            dropped_messages=fitted.exchanges[0].start,
            starts_in_reasoning=closing is not None,
            reply_tokens=reply_tokens,
            grammar=grammar,
            tiles=fitted.encoded.tiles,
        )

    def prepare_ahead(self, conversation: Conversation) -> Prompt | None:
        """As much of the next prompt as further typing is unlikely to change."""
        settings = conversation.settings
        fitted = self._fit(settings, conversation.messages, 0)
        if fitted.encoded is None or fitted.tokens > self._room:
            return None
        draft = fitted.exchanges[-1].question
        whole_words = draft[: max(draft.rfind(" "), draft.rfind("\n"), len(draft) - 24, 0)]
        tokens = self._tokens_through(settings, fitted.exchanges, whole_words.rstrip())
        points = self._branch_points(settings, fitted.exchanges, tokens)
        identity = self._model.vocabulary.identity
        prompt = Prompt(
            self._model.path, identity, tuple(tokens), points, tiles=fitted.encoded.tiles
        )
        return prompt if tokens else None

    def measure(self, conversation: Conversation) -> ContextUse:
        fitted = self._fit(conversation.settings, conversation.messages, 0)
        return ContextUse(fitted.tokens, self._shape.chat_tokens, fitted.exchanges[0].start)

    def count_tokens(self, text: str) -> int:
        return self.encoder.count_tokens(text)

    def count_attachment(self, attachment: Attachment) -> int:
        if attachment.picture:
            return len(self.encoder.see(attachment.picture).tokens)
        return self.count_tokens(attachment.text)

    def _size(self, exchange: Exchange) -> int:
        cells = sum(len(self.encoder.see(picture).tokens) for picture in exchange.pictures)
        return cells + self.count_tokens(exchange.question) + self.count_tokens(exchange.answer)

    @property
    def _room(self) -> int:
        return self._shape.chat_tokens - fitting.LEAST_REPLY_TOKENS

    def _fit(self, settings: ChatSettings, messages: Sequence[Message], extra: int) -> _Fitted:
        exchanges, limit = exchanges_of(messages), self._shape.chat_tokens
        sizes = list(map(self._size, exchanges))
        files = (file.text for exchange in exchanges for file in exchange.attachments)
        pinned = extra + sum(map(self.count_tokens, (settings.system_prompt, *files)))
        if pinned + sizes[-1] > max(2 * limit, COUNTED_CHARACTERS // 10):
            return _Fitted(without_first(exchanges, len(sizes) - 1), None, pinned + sizes[-1])
        budget = fitting.prompt_budget(limit, settings.sampling.max_tokens)
        for count in fitting.drop_counts(sizes, limit, budget - pinned):
            kept = without_first(exchanges, count)
            encoded = self.encoder.encode(settings, kept)
            if len(encoded.tokens) + extra <= budget:
                break
        return _Fitted(kept, encoded, len(encoded.tokens) + extra)

    def _refusal(self, needed: int) -> Exception:
        trained = self._model.trained_tokens
        if self._past_trained or not trained or needed + fitting.LEAST_REPLY_TOKENS <= trained:
            return fitting.too_large(needed, self._room)
        return fitting.past_training(needed, self._room, trained)

    def _tokens_to_continue(self, message: Message) -> tuple[int, ...]:
        own = self.encoder.own_tokens(message.reply, message.text)
        return own or tuple(self._model.vocabulary.tokenize(message.text, continuing=True))

    def _tokens_through(
        self, settings: ChatSettings, exchanges: list[Exchange], opening: str
    ) -> list[int]:
        """What all prompts share whose last question starts with `opening`."""
        questions = (f"{opening} {word}" if opening else word for word in ("a", "Z"))
        first, second = (
            self.encoder.encode(settings, [*exchanges[:-1], replace(exchanges[-1], question=text)])
            for text in questions
        )
        return first.tokens[: common_length(first.tokens, second.tokens)]

    def _branch_points(
        self, settings: ChatSettings, exchanges: list[Exchange], tokens: list[int]
    ) -> tuple[int, ...]:
        """Found by trying, since many templates write a turn differently once it is not last."""
        if self._shape.family is MemoryFamily.PLAIN:
            return ()
        answered = [*exchanges[:-1], replace(exchanges[-1], answer="a"), Exchange(0, question="a")]
        follow_up = self.encoder.encode(settings, answered).tokens
        edit = self._tokens_through(settings, exchanges, "")
        shared = (common_length(tokens, other) for other in (edit, follow_up))
        return branch_points(len(tokens), *shared)
