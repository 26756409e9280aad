"""Reading text that is still arriving. Each step is a generator, which yields to wait for more."""

import re
from collections.abc import Callable, Generator
from functools import lru_cache
from typing import TypeAlias, TypeVar

from antiphon.core.reasoning import partial_match_length

T = TypeVar("T")
Reading: TypeAlias = Generator[None, None, T]

_SPACE = re.compile(r"\s*")


class Reader:
    """No character is looked at more than a marker's length of times."""

    def __init__(self) -> None:
        self.ended = False
        self._text = ""
        self._at = 0
        self._taken: list[str] = []

    @property
    def is_spent(self) -> bool:
        return self.ended and self._at == len(self._text)

    def add(self, text: str) -> None:
        self._text, self._at = self._text[self._at :] + text, 0

    def taken(self) -> str:
        """All that was read since this was last asked."""
        taken, self._taken = self._taken, []
        return "".join(taken)

    def until(
        self, markers: tuple[str, ...], out: Callable[[str], object] = len
    ) -> Reading[str | None]:
        """Passes text to `out` and stops in front of a marker. None if the text ends first."""
        while not (found := _any_of(markers).search(self._text, self._at)):
            held = 0 if self.ended else partial_match_length(self._text[self._at :], markers)
            out(self._take(len(self._text) - held))
            if self.ended:
                return None
            yield
        out(self._take(found.start()))
        return found[0]

    def through(self, *markers: str) -> Reading[tuple[str, str]]:
        """The text before the next marker, and the marker, which must come."""
        parts: list[str] = []
        yield from self.until(markers, parts.append)
        return "".join(parts), (yield from self.expect(*markers))

    def space(self) -> Reading[str]:
        parts: list[str] = []
        while found := _SPACE.match(self._text, self._at):
            parts.append(self._take(found.end()))
            if self.ended or self._at < len(self._text):
                break
            yield
        return "".join(parts)

    def peek(self, *markers: str) -> Reading[str | None]:
        while not (found := _any_of(markers).match(self._text, self._at)):
            ahead = self._text[self._at : self._at + max(map(len, markers))]
            if self.ended or not any(marker.startswith(ahead) for marker in markers):
                return None
            yield
        return found[0]

    def accept(self, *markers: str) -> Reading[str | None]:
        if marker := (yield from self.peek(*markers)):
            self._take(self._at + len(marker))
        return marker

    def expect(self, *markers: str) -> Reading[str]:
        yield from self.space()
        if marker := (yield from self.accept(*markers)):
            return marker
        raise ValueError(f"one of {markers} is missing")

    def _take(self, end: int) -> str:
        text, self._at = self._text[self._at : end], end
        self._taken.append(text)
        return text


@lru_cache(maxsize=64)
def _any_of(markers: tuple[str, ...]) -> re.Pattern[str]:
    return re.compile("|".join(map(re.escape, markers)) or "(?!)")
