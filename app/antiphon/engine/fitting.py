"""How much of a long chat the model gets to see."""

from collections.abc import Iterator, Sequence

from antiphon.core.errors import AntiphonError, Fix

# A message that leaves less than this for its reply is refused.
LEAST_REPLY_TOKENS = 16
_USUAL_REPLY_TOKENS = 1024
# About what a template adds to an exchange, which is most of a short one.
_MARKUP_TOKENS = 10


def prompt_budget(limit: int, max_tokens: int | None) -> int:
    """Old turns are dropped before they would crowd out the reply."""
    reply = min(max_tokens or limit, limit // 4, _USUAL_REPLY_TOKENS)
    return limit - max(reply, LEAST_REPLY_TOKENS)


def drop_counts(sizes: Sequence[int], limit: int, budget: int) -> Iterator[int]:
    """Numbers of old exchanges worth trying to drop, fewest first, ending with all but the last.

    Each drop costs a new prefill, so they come a third of the context apart. They are counted
    from the chat's start, so that they stay put while it grows.
    """
    step, dropped, next_stop, total = limit // 3, 0, 0, sum(sizes)
    for count, size in enumerate(sizes[:-1]):
        if (with_markup := dropped + count * _MARKUP_TOKENS) >= next_stop:
            next_stop = with_markup + step
            if total - dropped <= budget:
                yield count
        dropped += size
    yield len(sizes) - 1


def too_large(needed: int, available: int) -> AntiphonError:
    return AntiphonError(
        "This message needs {needed:,} tokens with its attachments and system prompt, "
        "and the context has room for {available:,}.",
        "Use a larger pool, or shorten the message.",
        Fix.LARGER_POOL,
        needed=needed,
        available=available,
    )


def past_training(needed: int, available: int, trained: int) -> AntiphonError:
    return AntiphonError(
        "This message needs {needed:,} tokens with its attachments and system prompt. The "
        "context has room for {available:,}, and the model was trained on {trained:,}.",
        "Shorten it, or use a larger pool and let the model run past its trained length.",
        Fix.LOAD_OPTIONS,
        needed=needed,
        available=available,
        trained=trained,
    )
