"""Text to tokens and back. Safe on any thread."""

import ctypes
import re
import string
from collections.abc import Iterable, Iterator

import xxhash

from antiphon.llama.binding import api
from antiphon.llama.handle import Handle

# Some tokenizers split text with a recursive regex, and a long run of one kind of character
# overflows the stack. Text is cut wherever this many characters pass without a word's end.
_LONGEST_RUN = 500
_WORD_END = re.compile(rf"[^\W_][\s{re.escape(string.punctuation)}，。、；：！？]")


class Vocabulary:
    def __init__(self, model: Handle) -> None:
        self._model = model
        self.pointer = vocab = api.llama_model_get_vocab(model.pointer)
        self.size: int = api.llama_vocab_n_tokens(vocab)
        self._pieces: dict[int, bytes] = {}

        texts: list[bytes] = [api.llama_vocab_get_text(vocab, token) for token in range(self.size)]
        self.identity: str = xxhash.xxh3_64_hexdigest(b"\0".join(texts))
        control = api.LLAMA_TOKEN_ATTR_CONTROL | api.LLAMA_TOKEN_ATTR_UNKNOWN
        special = {
            token: attributes
            for token in range(self.size)
            if (attributes := api.llama_vocab_get_attr(vocab, token))
            & (control | api.LLAMA_TOKEN_ATTR_USER_DEFINED)
        }
        names = {token: texts[token].decode(errors="replace") for token in special}
        self.control_texts = frozenset(names[t] for t in special if special[t] & control)
        # llama.cpp matches these in any text, even when told not to parse special tokens.
        self.added_texts = frozenset(names.values()) - self.control_texts
        self._special = literal_pattern(names.values())
        self._longest_special = max(map(len, names.values()), default=0)

        self.end_tokens = frozenset(t for t in range(self.size) if api.llama_vocab_is_eog(vocab, t))
        count = ctypes.c_int32()
        suppressed = api.llama_vocab_get_suppress_tokens(vocab, ctypes.byref(count))
        self.suppressed_tokens: list[int] = suppressed[: count.value] if count.value else []

        bos, eos = api.llama_vocab_bos(vocab), api.llama_vocab_eos(vocab)
        self.bos_text, self.eos_text = (
            self.text([token]) if token in range(self.size) else "" for token in (bos, eos)
        )
        self.required_bos: int | None = bos if api.llama_vocab_get_add_bos(vocab) else None
        infill = (api.llama_vocab_fim_pre, api.llama_vocab_fim_suf, api.llama_vocab_fim_mid)
        marks: tuple[int, ...] = tuple(token_of(vocab) for token_of in infill)
        # They open the text before a gap, the text after it, and what fills it.
        self.infill_tokens = marks if min(marks) >= 0 else None
        self._line_break = self._tokenize("\n")
        self._adds_space = self.text(self._tokenize("a")).startswith(" ")

    def tokenize(self, text: str, *, continuing: bool = False) -> list[int]:
        """Special tokens are parsed, and no BOS is added.

        Text that is `continuing` other text gets no space in front, as SentencePiece would add.
        """
        tokens: list[int] = []
        for part in self._safe_parts(text):
            tokens += self._continue(part) if continuing else self._tokenize(part)
            continuing = True
        return tokens

    def piece(self, token: int) -> bytes:
        """Raw bytes, which may end in the middle of a character."""
        if token not in self._pieces:
            if token not in range(self.size):
                raise ValueError(f"token {token} is not in the vocabulary")
            with self._model.borrowed():
                size = -api.llama_token_to_piece(self.pointer, token, None, 0, 0, True)
                piece = ctypes.create_string_buffer(size)
                api.llama_token_to_piece(self.pointer, token, piece, size, 0, True)
            self._pieces[token] = piece.raw
        return self._pieces[token]

    def text(self, tokens: Iterable[int]) -> str:
        return b"".join(map(self.piece, tokens)).decode(errors="replace")

    def _continue(self, text: str) -> list[int]:
        if self._adds_space:
            tokens, lead = self._tokenize("\n" + text), len(self._line_break)
            if tokens[:lead] == self._line_break:
                return tokens[lead:]
        return self._tokenize(text)

    def _tokenize(self, text: str) -> list[int]:
        data = text.encode(errors="replace")
        capacity = len(data) + 1
        with self._model.borrowed():
            while True:
                tokens = (ctypes.c_int32 * capacity)()
                count = api.llama_tokenize(
                    self.pointer, data, len(data), tokens, capacity, False, True
                )
                if count >= 0:
                    return tokens[:count]
                capacity = -count

    def _safe_parts(self, text: str) -> Iterator[str]:
        start = 0
        for end in range(_LONGEST_RUN, len(text), _LONGEST_RUN):
            if not _WORD_END.search(text, end - _LONGEST_RUN, end):
                cut = self._outside_special(text, end)
                yield text[start:cut]
                start = cut
        yield text[start:]

    def _outside_special(self, text: str, cut: int) -> int:
        reach = self._longest_special
        nearby = self._special.finditer(text, max(0, cut - reach), cut + reach)
        return next((found.end() for found in nearby if found.start() < cut < found.end()), cut)


def literal_pattern(texts: Iterable[str]) -> re.Pattern[str]:
    longest_first = sorted(filter(None, texts), key=len, reverse=True)
    return re.compile("|".join(map(re.escape, longest_first)) or "(?!)")
