"""Whether a model suits this computer, roughly, from its size alone."""

from enum import StrEnum, auto

from antiphon.core.memory import DeviceKind
from antiphon.llama.limits import ram_now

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
    return ram_now()[0]


def memory_with_gpus() -> int:
    """Blocking, since it starts llama.cpp. An integrated GPU has no memory of its own."""
    from antiphon.llama.devices import usable_gpus

    cards = (device for device in usable_gpus() if device.kind is DeviceKind.GPU)
    return installed_memory() + sum(card.total_bytes or 0 for card in cards)


def memory_to_judge(largest_bytes: int) -> int:
    """GPUs are asked only if their answer could change a verdict."""
    memory = installed_memory()
    return memory if room_for(largest_bytes, memory) == Room.FITS else memory_with_gpus()


def needed_bytes(weights_bytes: int) -> int:
    return round(weights_bytes * (1 + _OVERHEAD_SHARE)) + _OVERHEAD_BYTES


def room_for(weights_bytes: int, memory_bytes: int) -> Room:
    share = needed_bytes(weights_bytes) / memory_bytes
    if share <= _COMFORTABLE_SHARE:
        return Room.FITS
    return Room.TIGHT if share <= _TIGHT_SHARE else Room.TOO_LARGE
