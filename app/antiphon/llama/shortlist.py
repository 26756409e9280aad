"""The few tokens that a sampler chain could choose, found without sorting the vocabulary."""

import numpy as np
from numpy.typing import NDArray

from antiphon.core.sampling import Sampling

_GROUPS = 1024


def shortlist_size(sampling: Sampling, banned: int) -> int | None:
    """How many of the likeliest tokens must hold the choice. None if it can lie anywhere."""
    kept = sampling.top_k if sampling.temperature else 1
    penalties = (
        (sampling.repeat_penalty or 1) - 1,
        sampling.presence_penalty or 0,
        sampling.frequency_penalty or 0,
    )
    if not kept or sampling.dry_multiplier or min(penalties) < 0:
        return None
    # Each token that is pushed down makes way for one more.
    return kept + banned + (sampling.penalty_window or 0) * any(penalties)


def shortlist(logits: NDArray[np.float32], size: int | None) -> NDArray[np.intp]:
    """In rising order, the `size` likeliest tokens and perhaps some more."""
    if size == 1:
        return np.array([logits.argmax()])
    if size and size <= _GROUPS // 4 and len(logits) >= _GROUPS:
        # At least `size` tokens reach the `size`-th highest of the groups' best logits.
        best = logits[: len(logits) // _GROUPS * _GROUPS].reshape(-1, _GROUPS).max(axis=0)
        tokens = np.flatnonzero(logits >= np.partition(best, -size)[-size])
        if len(tokens) >= size:  # Unless some are not numbers.
            return tokens
    return np.arange(len(logits))
