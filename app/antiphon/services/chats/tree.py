"""A chat's messages, and which of its branches is on show."""

from bisect import insort
from collections import defaultdict
from collections.abc import Iterable

from antiphon.core.chat import Message


class MessageTree:
    """Messages with one parent are versions of each other, oldest first."""

    def __init__(self, messages: Iterable[Message] = (), leaf_id: str | None = None) -> None:
        self._messages: dict[str, Message] = {}
        self._children: defaultdict[str | None, list[str]] = defaultdict(list)
        # So that stepping back to a version finds the branch as it was left.
        self._last_shown_child: dict[str | None, str] = {}
        self._shown: list[str] = []
        for message in messages:
            self.put(message)
        self.show(leaf_id if leaf_id in self._messages else None)

    def __contains__(self, message_id: str) -> bool:
        return message_id in self._messages

    def __getitem__(self, message_id: str) -> Message:
        return self._messages[message_id]

    @property
    def leaf_id(self) -> str | None:
        return self._shown[-1] if self._shown else None

    @property
    def branch(self) -> tuple[Message, ...]:
        return tuple(self._messages[message_id] for message_id in self._shown)

    def path_to(self, message_id: str | None) -> tuple[Message, ...]:
        path = []
        while message_id is not None:
            path.append(self._messages[message_id])
            message_id = path[-1].parent_id
        return tuple(reversed(path))

    def versions_of(self, message_id: str) -> list[str]:
        return list(self._children[self._messages[message_id].parent_id])

    def put(self, message: Message) -> None:
        """Adds or replaces a message, and leaves the branch on show alone."""
        is_new = message.id not in self._messages
        self._messages[message.id] = message
        if is_new:
            siblings = self._children[message.parent_id]
            insort(siblings, message.id, key=lambda sibling: self._messages[sibling].created_at)

    def show(self, message_id: str | None) -> None:
        """Shows a branch that runs through this message to its end."""
        while children := self._children.get(message_id):
            remembered = self._last_shown_child.get(message_id)
            message_id = remembered if remembered in children else children[-1]
        path = self.path_to(message_id)
        self._last_shown_child.update((message.parent_id, message.id) for message in path)
        self._shown = [message.id for message in path]

    def remove(self, message_id: str) -> list[Message]:
        """Takes out a message and all that follows from it, and gives them, parents first."""
        parent_id = self._messages[message_id].parent_id
        self._children[parent_id].remove(message_id)
        removed = [self._messages.pop(message_id)]
        for message in removed:
            removed.extend(map(self._messages.pop, self._children.pop(message.id, ())))
        self.show(parent_id)
        return removed
