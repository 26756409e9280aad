"""Keeping a chat's messages a tree."""

from collections.abc import Container, Iterable, Mapping
from dataclasses import replace

from antiphon.core.chat import Message


def parents_first(messages: Iterable[Message]) -> tuple[Message, ...]:
    """Keeps the given order where it can. A link that dangles or closes a cycle is cut."""
    waiting = {message.id: message for message in messages}
    placed: dict[str, Message] = {}
    for message_id in list(waiting):
        chain = []
        above: str | None = message_id
        while above in waiting:
            chain.append(waiting.pop(above))
            above = chain[-1].parent_id
        if above is not None and above not in placed:
            chain[-1] = replace(chain[-1], parent_id=None)
        for message in reversed(chain):
            placed[message.id] = message
    return tuple(placed.values())


def nearest_kept(
    parents: Mapping[str, str | None], kept: Container[str]
) -> dict[str | None, str | None]:
    """For each message: itself if it is kept, or else its closest ancestor that is, or None."""
    nearest: dict[str | None, str | None] = {each: each for each in parents if each in kept}
    for start in parents:
        climbed = []
        above: str | None = start
        while above is not None and above in parents and above not in nearest:
            nearest[above] = None  # What a cycle comes back to.
            climbed.append(above)
            above = parents[above]
        nearest.update(dict.fromkeys(climbed, nearest.get(above)))
    return nearest
