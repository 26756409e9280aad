"""Exchanges to tokens, so that users' text stays text and replies keep their own tokens."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count

from antiphon.core.chat import ChatSettings, Reply
from antiphon.engine.exchanges import Exchange
from antiphon.engine.templates import ChatTemplate, Turn
from antiphon.llama.vocabulary import Vocabulary, literal_pattern

_PRIVATE_USE = 0xF0000


@dataclass(frozen=True, slots=True)
class Encoded:
    tokens: list[int]
    text: str


class Encoder:
    """Two characters that the chat lacks are carried through the template as marks.

    A seam goes inside each special token that a user typed, and the text is tokenized apart on
    its two sides. Fences go around replies, whose tokens are then put back as they were
    generated: tokenizing their text anew can give other tokens, and so lose their KV.
    """

    def __init__(self, vocabulary: Vocabulary, template: ChatTemplate) -> None:
        self._vocabulary = vocabulary
        self._template = template
        # Added tokens also include plain things, such as runs of spaces and HTML tags.
        structural = {
            text
            for text in vocabulary.added_texts
            if text.strip() and (text in template.source or "<|" in text or "|>" in text)
        }
        self._special = literal_pattern(
            text for text in vocabulary.control_texts | structural if len(text) > 1
        )

    def encode(self, settings: ChatSettings, exchanges: Sequence[Exchange]) -> Encoded:
        """The last exchange has no answer yet."""
        texts = [text for each in exchanges for text in (each.user_text, each.answer)]
        seam, fence = _unused_characters([settings.system_prompt, *texts])
        turns: list[Turn] = []
        replies: dict[str, tuple[str, tuple[int, ...]]] = {}
        for exchange in exchanges:
            answer = self._seamed(exchange.answer, seam)
            if tokens := self.own_tokens(exchange.reply, exchange.answer):
                # Inside the white space, which templates may trim.
                core = answer.strip()
                replies[core] = exchange.answer, tokens
                answer = answer.replace(core, fence + core + fence, 1)
            turns += ("user", self._seamed(exchange.user_text, seam)), ("assistant", answer)
        system_prompt = self._seamed(settings.system_prompt, seam)
        text = self._template.render(system_prompt, turns[:-1], settings.thinking)

        prompt: list[int] = []
        for part in _with_reply_tokens(text.split(fence), replies):
            prompt += self._tokenize(part, seam, bool(prompt)) if isinstance(part, str) else part
        bos = self._vocabulary.required_bos
        if bos is not None and prompt[:1] != [bos]:
            prompt.insert(0, bos)
        return Encoded(prompt, text.replace(seam, "").replace(fence, ""))

    def plain_tokens(self, text: str) -> list[int]:
        seam, _ = _unused_characters([text])
        return self._tokenize(self._seamed(text, seam), seam, continuing=True)

    def own_tokens(self, reply: Reply | None, text: str) -> tuple[int, ...]:
        """Empty unless they are this tokenizer's, and still spell the text."""
        vocabulary = self._vocabulary
        if not (reply and reply.tokens and reply.tokenizer_id == vocabulary.identity):
            return ()
        is_known = min(reply.tokens) >= 0 and max(reply.tokens) < vocabulary.size
        return reply.tokens if is_known and vocabulary.text(reply.tokens) == text else ()

    def _seamed(self, text: str, seam: str) -> str:
        def split(found: re.Match[str]) -> str:
            return found[0][0] + seam + found[0][1:]

        while self._special.search(text):  # Again, in case one special token holds another.
            text = self._special.sub(split, text)
        return text

    def _tokenize(self, text: str, seam: str, continuing: bool) -> list[int]:
        tokens: list[int] = []
        for part in filter(None, text.split(seam)):
            tokens += self._vocabulary.tokenize(part, continuing=continuing or bool(tokens))
        return tokens


def _with_reply_tokens(
    parts: list[str], replies: dict[str, tuple[str, tuple[int, ...]]]
) -> list[str | tuple[int, ...]]:
    """Every second part is a reply. One that the template has changed stays text."""
    result: list[str | tuple[int, ...]] = []
    before = parts[0]
    for core, after in zip(parts[1::2], [*parts[2::2], ""], strict=False):
        raw, tokens = replies.get(core, ("", ()))
        leading, trailing = raw[: len(raw) - len(raw.lstrip())], raw[len(raw.rstrip()) :]
        if tokens and before.endswith(leading) and after.startswith(trailing):
            result += before.removesuffix(leading), tokens
            before = after.removeprefix(trailing)
        else:
            before += core + after
    return [*result, before]


def _unused_characters(texts: Sequence[str]) -> tuple[str, str]:
    used = set("".join(texts))
    unused = (mark for code in count(_PRIVATE_USE) if (mark := chr(code)) not in used)
    return next(unused), next(unused)
