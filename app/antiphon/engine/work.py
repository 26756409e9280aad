"""Tokens that a slot should come to hold."""

from concurrent.futures import Future

from antiphon.core.request import Priority, Prompt
from antiphon.core.tiles import tile_start
from antiphon.engine.cache_file import SavedSequence
from antiphon.engine.memory import Slot
from antiphon.engine.tile_cursor import TileCursor


class Work:
    """There are no phases: there are tokens known and tokens computed, and the gap between."""

    def __init__(self, owner: str, prompt: Prompt) -> None:
        self.owner = owner
        self.tokens = list(prompt.tokens)
        self.branch_points = {tile_start(self.tokens, at) for at in prompt.branch_points}
        self.tiles = TileCursor(prompt)
        self.priority = Priority.TAB
        self.restored_tokens = 0
        self.steps_passed_over = 0
        # The owner whose cells it last took a share in, and how many.
        self.shared: tuple[str, int] | None = None
        self.slot: Slot | None = None
        self.restore: Future[SavedSequence | None] | None = None

    @property
    def leased(self) -> Slot:
        if self.slot is None:
            raise RuntimeError(f"{self.owner} holds no sequence ID")
        return self.slot

    @property
    def is_streaming(self) -> bool:
        return False

    @property
    def computed(self) -> int:
        return len(self.slot.tokens) if self.slot else 0

    @property
    def gap(self) -> int:
        return len(self.tokens) - self.computed

    @property
    def reuse_limit(self) -> int:
        return len(self.tokens)
