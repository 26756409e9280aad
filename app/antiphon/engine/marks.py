"""Carries text through a chat template, so that it stays text and replies keep their tokens."""

import re
from collections.abc import Callable, Iterable, Sequence
from itertools import count

from antiphon.core.errors import AntiphonError, Fix
from antiphon.core.picture import Picture
from antiphon.core.tiles import Tile
from antiphon.engine.sight import Seen
from antiphon.llama.vocabulary import Vocabulary, literal_pattern

_PRIVATE_USE = 0xF0000
_PICTURE_IN_TEXT = "<__media__>"  # As llama.cpp shows one.


def structure_pattern(vocabulary: Vocabulary, template_source: str) -> re.Pattern[str]:
    """The special tokens that must never come from a user's text."""
    # Added tokens also include plain things, such as runs of spaces and HTML tags.
    structural = {
        text
        for text in vocabulary.added_texts
        if text.strip() and (text in template_source or "<|" in text or "|>" in text)
    }
    return literal_pattern(text for text in vocabulary.control_texts | structural if len(text) > 1)


class Marks:
    """For one rendering. Characters that none of `texts` has serve as marks.

    A seam goes inside each special token that a user typed, and the text is tokenized apart on
    its two sides. Fences go around replies, whose tokens are then put back as they were
    generated: tokenizing their text anew can give other tokens, and so lose their KV. Each
    picture has a character of its own.
    """

    def __init__(
        self,
        vocabulary: Vocabulary,
        structure: re.Pattern[str],
        texts: Iterable[str],
        see: Callable[[Picture], Seen],
    ) -> None:
        self._vocabulary = vocabulary
        self._structure = structure
        used = set("".join(texts))
        unused = (mark for code in count(_PRIVATE_USE) if (mark := chr(code)) not in used)
        self._seam, self._fence = next(unused), next(unused)
        self._unused = unused
        self._see = see
        self._pictures: dict[Picture, str] = {}
        self._seen: dict[str, Seen] = {}
        self._replies: dict[str, tuple[str, Sequence[int]]] = {}

    @property
    def tiles(self) -> tuple[Tile, ...]:
        return tuple(tile for seen in self._seen.values() for tile in seen.tiles)

    def picture(self, picture: Picture) -> str:
        if picture not in self._pictures:
            self._pictures[picture] = mark = next(self._unused)
            self._seen[mark] = self._see(picture)
        return self._pictures[picture]

    def check_pictures(self, rendered: str) -> None:
        if not all(mark in rendered for mark in self._seen):
            raise AntiphonError(
                "The chat template leaves out a picture.",
                "Send it in a message from the user, or choose another template.",
                Fix.CHOOSE_TEMPLATE,
            )

    def text(self, text: str) -> str:
        while self._structure.search(text):  # Again, in case one special token holds another.
            text = self._structure.sub(lambda found: found[0][0] + self._seam + found[0][1:], text)
        return text

    def reply(self, text: str, tokens: Sequence[int]) -> str:
        """`tokens` must spell `text`, or be empty."""
        marked = self.text(text)
        if not tokens or not (core := marked.strip()):
            return marked
        self._replies[core] = text, tokens
        # Inside the white space, which templates may trim.
        return marked.replace(core, self._fence + core + self._fence, 1)

    def unmarked(self, rendered: str) -> str:
        for mark in self._seen:
            rendered = rendered.replace(mark, _PICTURE_IN_TEXT)
        return rendered.replace(self._seam, "").replace(self._fence, "")

    def prompt_tokens(self, rendered: str) -> list[int]:
        tokens = self.tokens(rendered, continuing=False)
        bos = self._vocabulary.required_bos
        return tokens if bos is None or tokens[:1] == [bos] else [bos, *tokens]

    def tokens(self, marked: str, *, continuing: bool = True) -> list[int]:
        tokens: list[int] = []
        for part in self._with_reply_tokens(marked.split(self._fence)):
            if not isinstance(part, str):
                tokens += part
                continue
            for mark in self._seen:
                part = part.replace(mark, self._seam + mark + self._seam)
            for piece in filter(None, part.split(self._seam)):
                if seen := self._seen.get(piece):
                    tokens += seen.tokens
                    continue
                tokens += self._vocabulary.tokenize(piece, continuing=continuing or bool(tokens))
        return tokens

    def _with_reply_tokens(self, parts: list[str]) -> list[str | Sequence[int]]:
        """Every second part is a reply. One that the template has changed stays text."""
        result: list[str | Sequence[int]] = []
        before = parts[0]
        for core, after in zip(parts[1::2], [*parts[2::2], ""], strict=False):
            raw, tokens = self._replies.get(core, ("", ()))
            leading, trailing = raw[: len(raw) - len(raw.lstrip())], raw[len(raw.rstrip()) :]
            if tokens and before.endswith(leading) and after.startswith(trailing):
                result += before.removesuffix(leading), tokens
                before = after.removeprefix(trailing)
            else:
                before += core + after
        return [*result, before]
