"""Guessing one reply's next tokens: by copying earlier text, or from what usually follows."""

from collections.abc import Hashable, Sequence
from itertools import accumulate
from operator import mul

from antiphon.core.batch import KERNEL_ROWS
from antiphon.engine.phrases import Phrases

# Token lists are searched as strings, a character to a token, which is quick and needs no index.
GAP = chr(0x10FFFF)
_LONGEST_COPY = KERNEL_ROWS - 1
_LONGEST_PHRASE = 3
# A match's length, rounded down to one of these, says how far to trust what follows it.
_MATCH_LENGTHS = (2, 3, 4, 6, 10, 20)
_FIRST_TRUST = dict(zip(_MATCH_LENGTHS, (0.3, 0.4, 0.5, 0.65, 0.85, 0.95), strict=True))
_ROUNDED_DOWN = {n: length for length in _MATCH_LENGTHS for n in range(length, 20 + _LONGEST_COPY)}
# Other replies begin like this one, and soon go their own way.
_FIRST_TRUST_ELSEWHERE = 0.6
_FIRST_TRUST_WEIGHT = 5
_FADING = 0.97
# Siblings and earlier versions start alike, so the prompt's end is kept with each reply.
_LEAD_IN = 8


class Guesser:
    """One request's text, and how good guesses about it have been."""

    def __init__(self, prompt: Sequence[int], phrases: Phrases) -> None:
        self.text = "".join(chr(token) if token >= 0 else GAP for token in prompt)
        self._reply_start = max(0, len(self.text) - _LEAD_IN)
        self._phrases = phrases
        # For each kind of guess, how many were right and how many were expected to be.
        self._record: dict[Hashable, tuple[float, float]] = {}
        self._copy, self._matched, self._is_own = "", 0, False
        self._usual = "", 0.0

    @property
    def reply(self) -> str:
        return self.text[self._reply_start :]

    def guess(self, elsewhere: str, most: int) -> tuple[list[int], list[float]]:
        """Tokens, and for each the chance that it and all before it are right."""
        options = self._copied(elsewhere), self._usual_phrase()
        text, chances = max(options, key=lambda option: option[1][:1])
        return list(map(ord, text[:most])), list(accumulate(chances[:most], mul))

    def see(self, token: int) -> None:
        """Learns from the guesses even if they were not decoded, so trying costs nothing."""
        seen = chr(token)
        self.text += seen
        self._phrases.count_ending(self.text[-_LEAD_IN:])
        usual, probability = self._usual
        if usual:
            self._learn(Phrases, usual == seen, probability)
            self._usual = "", 0.0
        if self._copy:
            is_right = self._copy[0] == seen
            self._learn((_ROUNDED_DOWN[self._matched], self._is_own), is_right, 1)
            self._copy, self._matched = self._copy[1:] if is_right else "", self._matched + 1

    def _copied(self, elsewhere: str) -> tuple[str, list[float]]:
        self._copy, self._matched = "", 0
        for length in _MATCH_LENGTHS:
            ending = self.text[-length:]
            own = _after(self.text, ending)
            if not (found := own or _after(elsewhere, ending)):
                break
            self._copy, self._matched, self._is_own = found, length, bool(own)
        lengths = [_ROUNDED_DOWN[self._matched + offset] for offset in range(len(self._copy))]
        share = 1 if self._is_own else _FIRST_TRUST_ELSEWHERE
        trust = {n: self._trust((n, self._is_own), _FIRST_TRUST[n] * share) for n in set(lengths)}
        return self._copy, [trust[length] for length in lengths]

    def _usual_phrase(self) -> tuple[str, list[float]]:
        phrase, chances, trust = "", [], min(1.0, self._trust(Phrases, 1))
        ending = self.text[-_LEAD_IN:]
        self._usual = token, probability = self._phrases.likeliest_after(ending)
        while token:
            phrase += token
            chances.append(probability * trust)
            if len(phrase) == _LONGEST_PHRASE or probability < _FIRST_TRUST[2]:
                break
            token, probability = self._phrases.likeliest_after(ending + phrase)
        return phrase, chances

    def _learn(self, kind: Hashable, is_right: bool, expected: float) -> None:
        hits, tries = self._record.get(kind, (0, 0))
        self._record[kind] = hits * _FADING + is_right, tries * _FADING + expected

    def _trust(self, kind: Hashable, at_first: float) -> float:
        hits, tries = self._record.get(kind, (0, 0))
        return (hits + at_first * _FIRST_TRUST_WEIGHT) / (tries + _FIRST_TRUST_WEIGHT)


def _after(text: str, ending: str) -> str:
    """What followed the latest occurrence of `ending` that something did follow."""
    end = len(text) - 1
    while (at := text.rfind(ending, 0, end)) >= 0:
        start = at + len(ending)
        following = text[start : start + _LONGEST_COPY]
        if following[0] != GAP:
            # A match that runs into the text's end is a loop, and may well go round again.
            return (following * _LONGEST_COPY)[:_LONGEST_COPY].partition(GAP)[0]
        end = start - 1
    return ""
