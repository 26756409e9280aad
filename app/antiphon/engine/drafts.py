"""Guessing a reply's next tokens from text that came before, for the model to check.

A guess is kept only if the sampler then picks that very token, so replies do not change.
"""

from collections import Counter, defaultdict, deque
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from antiphon.engine.step_costs import StepCosts

_LONGEST_DRAFT = 32
# A match's length, rounded down to one of these, says how far to trust what follows it.
_MATCH_LENGTHS = (1, 2, 3, 4, 6, 10, 20)
_FIRST_TRUST = dict(zip(_MATCH_LENGTHS, (0.15, 0.3, 0.4, 0.5, 0.65, 0.85, 0.95), strict=True))
# Other replies begin like this one, and soon go their own way.
_FIRST_TRUST_ELSEWHERE = 0.6
_FIRST_TRUST_WEIGHT = 5
_FADING = 0.97
# Siblings and earlier versions start alike, so the prompt's end is kept with each reply.
_LEAD_IN = 8
_REMEMBERED_REPLIES = 16
# Token lists are searched as strings, a character to a token, which is quick and needs no index.
_GAP = chr(0x10FFFF)

_Kind = tuple[int, bool]  # A match's length, and whether it is in the request's own text.


@dataclass(eq=False, slots=True)
class Guesser:
    """One request's text, and how good guesses about it have been."""

    text: str
    reply_start: int
    _hits: dict[_Kind, float] = field(default_factory=lambda: defaultdict(float))
    _tries: dict[_Kind, float] = field(default_factory=lambda: defaultdict(float))
    _guess: str = ""
    _matched: int = 0
    _is_own: bool = False

    @classmethod
    def of(cls, prompt: Sequence[int]) -> "Guesser":
        text = "".join(chr(token) if token >= 0 else _GAP for token in prompt)
        return cls(text, max(0, len(text) - _LEAD_IN))

    def guess(self, elsewhere: str, most: int) -> tuple[list[int], list[float]]:
        """Tokens, and for each the chance that it and all before it are right."""
        self._guess, self._matched = "", 0
        for length in _MATCH_LENGTHS:
            ending = self.text[-length:]
            own = _after(self.text, ending)
            if not (found := own or _after(elsewhere, ending)):
                break
            self._guess, self._matched, self._is_own = found, length, bool(own)
        chances, chance = [], 1.0
        for offset in range(min(most, len(self._guess))):
            chance *= self._trust(self._matched + offset)
            chances.append(chance)
        return list(map(ord, self._guess[: len(chances)])), chances

    def see(self, token: int) -> None:
        """Learns from the guess even if it was not decoded, so trying costs nothing."""
        self.text += chr(token)
        if self._guess:
            is_right, kind = self._guess[0] == chr(token), self._kind(self._matched)
            self._hits[kind] = self._hits[kind] * _FADING + is_right
            self._tries[kind] = self._tries[kind] * _FADING + 1
            self._guess, self._matched = self._guess[1:] if is_right else "", self._matched + 1

    def _trust(self, matched: int) -> float:
        kind = length, is_own = self._kind(matched)
        first = _FIRST_TRUST[length] * (1 if is_own else _FIRST_TRUST_ELSEWHERE)
        hits = self._hits[kind] + first * _FIRST_TRUST_WEIGHT
        return hits / (self._tries[kind] + _FIRST_TRUST_WEIGHT)

    def _kind(self, matched: int) -> _Kind:
        return max(length for length in _MATCH_LENGTHS if length <= matched), self._is_own


class Drafter:
    def __init__(self) -> None:
        self.costs = StepCosts()
        self._replies: deque[str] = deque(maxlen=_REMEMBERED_REPLIES)

    def remember(self, guesser: Guesser) -> None:
        self._replies.append(guesser.text[guesser.reply_start :])

    def choose(self, room: Mapping[Guesser, int], spare_rows: int) -> dict[Guesser, list[int]]:
        """The drafts that promise the most tokens a second. `room` caps each one's length."""
        live = (guesser.text[guesser.reply_start :] for guesser in room)
        elsewhere = _GAP.join([*self._replies, *live]) + _GAP
        guesses = {
            one: one.guess(elsewhere, min(most, _LONGEST_DRAFT)) for one, most in room.items()
        }
        rows = [(chance, one) for one, (_, chances) in guesses.items() for chance in chances]
        rows.sort(key=lambda row: -row[0])
        # Kernels take rows in groups, so filling a group can be cheaper than leaving it short.
        rows += [(0.0, one) for one, most in room.items() if most > len(guesses[one][0])][:3]

        depth = sum(len(one.text) for one in room)
        expected = float(len(room))
        best_count, best_rate = 0, expected / self.costs.seconds(len(room), depth)
        for count, (chance, one) in enumerate(rows[:spare_rows], 1):
            expected, depth = expected + chance, depth + len(one.text)
            if (rate := expected / self.costs.seconds(len(room) + count, depth)) > best_rate:
                best_count, best_rate = count, rate
        lengths = Counter(one for _, one in rows[:best_count])
        return {
            one: [*guesses[one][0], ord(one.text[-1])][:count] for one, count in lengths.items()
        }


def _after(text: str, ending: str) -> str:
    """What followed the latest occurrence of `ending` that something did follow."""
    end = len(text) - 1
    while (at := text.rfind(ending, 0, end)) >= 0:
        start = at + len(ending)
        following = text[start : start + _LONGEST_DRAFT]
        if following[0] != _GAP:
            # A match that runs into the text's end is a loop, and may well go round again.
            return (following * _LONGEST_DRAFT)[:_LONGEST_DRAFT].partition(_GAP)[0]
        end = start - 1
    return ""
