"""Choosing which guesses get rows in the next step, for the model to check.

A guess is kept only if the sampler then picks that very token, so replies do not change.
"""

from collections import Counter, deque
from collections.abc import Mapping

from antiphon.engine.guesser import GAP, Guesser
from antiphon.engine.step_costs import StepCosts

_REMEMBERED_REPLIES = 16
# Less likely guesses only ever fill a group of rows.
_LEAST_CHANCE = 0.02
# The best of many rough estimates flatters itself.
_MARGIN = 1.04


class Drafter:
    def __init__(self) -> None:
        self.costs = StepCosts()
        self._replies: deque[str] = deque(maxlen=_REMEMBERED_REPLIES)

    def remember(self, reply: str) -> None:
        self._replies.append(reply)

    def choose(self, room: Mapping[Guesser, int], spare_rows: int) -> dict[Guesser, list[int]]:
        """The drafts that promise the most tokens a second. `room` caps each one's length."""
        elsewhere = GAP.join([*self._replies, *(one.reply for one in room)]) + GAP
        guesses = {one: one.guess(elsewhere, most) for one, most in room.items()}
        if not self.costs.has_tried(len(room)):
            return {}
        rows = [
            (chance, one)
            for one, (_, chances) in guesses.items()
            for chance in chances
            if chance >= _LEAST_CHANCE
        ]
        rows.sort(key=lambda row: -row[0])
        # Kernels take rows in groups, so filling a group can be cheaper than leaving it short.
        rows += [(0.0, one) for one, most in room.items() if most > len(guesses[one][0])][:3]

        depth = sum(len(one.text) for one in room)
        expected = float(len(room))
        best_count, best_rate = 0, _MARGIN * expected / self.costs.relative(len(room), depth)
        for count, (chance, one) in enumerate(rows[:spare_rows], 1):
            expected, depth = expected + chance, depth + len(one.text)
            if (rate := expected / self.costs.relative(len(room) + count, depth)) > best_rate:
                best_count, best_rate = count, rate
        lengths = Counter(one for _, one in rows[:best_count])
        return {
            one: [*guesses[one][0], ord(one.text[-1])][:count] for one, count in lengths.items()
        }
