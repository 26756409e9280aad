"""Which colour a chat gets when it opens."""

from collections import Counter
from collections.abc import Collection
from itertools import count

from antiphon.services.chats.open_chat import OpenChat

# A theme has this many colours for tabs, and higher indices go round them again.
HUES = 8


def free_color(chats: Collection[OpenChat], group_id: str | None) -> int:
    """The hue that is rarest in the chat's own group, then among tabs, then among all chats."""
    # A group's tab has the colour of its first member.
    tabs = {chat.group_id or chat.id: chat for chat in reversed(list(chats))}
    siblings = [chat for chat in chats if group_id and chat.group_id == group_id]
    uses = [
        Counter(chat.color_index % HUES for chat in among)
        for among in (siblings, tabs.values(), chats)
    ]
    hue = min(range(HUES), key=lambda hue: [used[hue] for used in uses])
    taken = {chat.color_index for chat in chats}
    return next(index for index in count(hue, HUES) if index not in taken)
