"""The models to suggest to someone who has none."""

import tomllib
from dataclasses import dataclass

from antiphon.core.folders import resource
from antiphon.library.orders import Order, Task
from antiphon.library.room import Room, room_for


@dataclass(frozen=True, slots=True)
class Starter:
    name: str
    repository: str
    quant: str
    # With its projector, if it has one.
    download_bytes: int
    license: str
    sees_pictures: bool = False
    is_demo: bool = False

    @property
    def order(self) -> Order:
        return Order(Task.PULL, self.repository, self.quant)


def starters() -> tuple[Starter, ...]:
    """The quick demo first, then the rest from the weakest to the best."""
    listed = tomllib.loads(resource("starters.toml").read_text(encoding="utf-8"))
    return tuple(Starter(**entry) for entry in listed["starter"])


def best_starter(memory_bytes: int) -> Starter:
    fitting = (s for s in starters()[::-1] if room_for(s.download_bytes, memory_bytes) == Room.FITS)
    return next(fitting, starters()[0])
