"""Which token usually follows a few others, counted over the replies so far."""

_LONGEST_CONTEXT = 3
# A longer context outweighs a shorter one once it has been seen about this often.
_DOUBT = 2.5
_MOST_PHRASES = 100_000


class Phrases:
    """Text is a character to a token."""

    def __init__(self) -> None:
        self._counts: dict[str, int] = {}
        # For each context, its most frequent next token and how often it had any.
        self._contexts: dict[str, tuple[str, int]] = {}

    def count_ending(self, text: str) -> None:
        counts, token = self._counts, text[-1]
        for length in range(1, min(_LONGEST_CONTEXT + 1, len(text)) + 1):
            phrase = text[-length:]
            counts[phrase] = count = counts.get(phrase, 0) + 1
            context = phrase[:-1]
            favourite, total = self._contexts.get(context, (token, 0))
            is_overtaken = count >= counts[context + favourite]
            self._contexts[context] = token if is_overtaken else favourite, total + 1
        if len(counts) > _MOST_PHRASES:
            self._fade()

    def likeliest_after(self, text: str) -> tuple[str, float]:
        """A token and its probability. Empty while nothing has been counted."""
        endings = (text[len(text) - n :] for n in range(min(_LONGEST_CONTEXT, len(text)) + 1))
        known = {ending: seen for ending in endings if (seen := self._contexts.get(ending))}
        best, best_probability = "", 0.0
        for token in dict(known.values()):
            probability = 0.0
            for context, (_, total) in known.items():
                votes = self._counts.get(context + token, 0) + _DOUBT * probability
                probability = votes / (total + _DOUBT)
            if probability > best_probability:
                best, best_probability = token, probability
        return best, best_probability

    def _fade(self) -> None:
        """Most phrases were seen once, and halving drops those."""
        self._counts = {phrase: count // 2 for phrase, count in self._counts.items() if count > 1}
        self._contexts = {
            context: (favourite, total // 2)
            for context, (favourite, total) in self._contexts.items()
            if context + favourite in self._counts
        }
