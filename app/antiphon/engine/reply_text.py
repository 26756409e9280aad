"""Turns a reply's bytes into text that is safe to show."""

import codecs

from antiphon.core.reasoning import partial_match_length


class ReplyText:
    """Holds back half a character, and anything that may yet turn out to be a stop string."""

    def __init__(self, stop_strings: tuple[str, ...]) -> None:
        self._stop_strings = tuple(filter(None, stop_strings))
        self._decoder = codecs.getincrementaldecoder("utf-8")(errors="replace")
        self._held = ""
        self.stopped = False

    def feed(self, piece: bytes) -> str:
        text = self._held + self._decoder.decode(piece)
        if found := [at for stop in self._stop_strings if (at := text.find(stop)) >= 0]:
            self.stopped, self._held = True, ""
            return text[: min(found)]
        safe = len(text) - partial_match_length(text, self._stop_strings)
        self._held = text[safe:]
        return text[:safe]

    def finish(self) -> str:
        """Half a character is dropped, rather than shown as a replacement mark."""
        held, self._held = self._held, ""
        return held
