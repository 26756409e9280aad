"""Where each sample lies along the plots."""

from bisect import bisect_right
from collections.abc import Sequence
from itertools import pairwise

from antiphon.services.telemetry_history import Sample

_SHORTEST_SPAN_S = 4
_LONGEST_REST_S = 2


class Timeline:
    """Rests are shortened, or a minute of reading would squeeze the work into a corner."""

    def __init__(self, samples: Sequence[Sample] = ()) -> None:
        self.samples = samples
        edges = [0.0]
        for sample, following in pairwise(samples):
            rest = min(following.start - sample.end, _LONGEST_REST_S)
            edges.append(edges[-1] + sample.end - sample.start + rest)
        if samples:
            edges.append(edges[-1] + samples[-1].end - samples[-1].start)
        span = max(edges[-1], _SHORTEST_SPAN_S)
        # From 0 to 1: where each sample starts, and where the last one ends.
        self.edges = [edge / span for edge in edges]

    def number_at(self, place: float) -> int:
        return max(0, bisect_right(self.edges, place, hi=len(self.samples)) - 1)
