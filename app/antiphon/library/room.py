"""Whether a model suits this computer, roughly, from its size alone."""

from enum import StrEnum, auto

import psutil

# A usual KV pool and the compute buffers grow with the model.
_OVERHEAD_SHARE = 0.15
_OVERHEAD_BYTES = 400 * 2**20
# What is left for the system and other programs, for comfort and at the least.
_COMFORTABLE_SHARE = 0.7
_TIGHT_SHARE = 0.92


class Room(StrEnum):
    FITS = auto()
    TIGHT = auto()
    TOO_LARGE = auto()


def installed_memory() -> int:
    """Not what is free, which would make a list's verdicts change by the minute."""
    return psutil.virtual_memory().total


def needed_bytes(weights_bytes: int) -> int:
    return round(weights_bytes * (1 + _OVERHEAD_SHARE)) + _OVERHEAD_BYTES


def room_for(weights_bytes: int, memory_bytes: int) -> Room:
    share = needed_bytes(weights_bytes) / memory_bytes
    if share <= _COMFORTABLE_SHARE:
        return Room.FITS
    return Room.TIGHT if share <= _TIGHT_SHARE else Room.TOO_LARGE
