"""Saved windows and recurrent states, for going back in memory that cannot rewind."""

from collections import OrderedDict
from collections.abc import Iterator

from antiphon.engine.tokens import digest, prefix_digests


class Checkpoints:
    """Keyed by the tokens that led to them, so any sequence with that prefix can use one."""

    def __init__(self, cap_bytes: int) -> None:
        self._cap_bytes = cap_bytes
        self._states: OrderedDict[tuple[int, bytes], memoryview] = OrderedDict()

    def get(self, prefix: list[int]) -> memoryview | None:
        key = _key(prefix)
        if key in self._states:
            self._states.move_to_end(key)
        return self._states.get(key)

    def put(self, prefix: list[int], state: memoryview) -> None:
        self._states[_key(prefix)] = state
        while sum(map(len, self._states.values())) > self._cap_bytes:
            self._states.popitem(last=False)

    def discard(self, prefix: list[int]) -> None:
        self._states.pop(_key(prefix), None)

    def along(self, tokens: list[int], after: int, up_to: int) -> Iterator[tuple[int, memoryview]]:
        """The checkpoints that prefixes of `tokens` have, latest first."""
        positions = {position for position, _ in self._states if after < position <= up_to}
        for key in reversed(prefix_digests(tokens, positions).items()):
            if state := self._states.get(key):
                yield key[0], state


def _key(prefix: list[int]) -> tuple[int, bytes]:
    return len(prefix), digest(prefix)
