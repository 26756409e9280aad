"""Where later prompts are likely to part from this one, for memory that cannot rewind."""

# Checkpoints this far before a long prompt's end, for prompts that differ only near it.
_DISTANCES_FROM_END = (128, 1024)


def branch_points(length: int, edit_at: int, follow_up_at: int) -> tuple[int, ...]:
    """Takes how many tokens an edit of the last message shares, and how many a follow-up does."""
    points = {min(at, length - 1) for at in (edit_at, follow_up_at)}
    points |= {at for far in _DISTANCES_FROM_END if (at := length - far) > edit_at}
    return tuple(sorted(point for point in points if point > 0))
