"""Running llama.cpp computations away from the engine's thread."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

T = TypeVar("T")


def on_passing_thread(function: Callable[..., T], *arguments: object) -> T:
    """Blocks while `function` runs on a thread that then ends.

    OpenMP keeps a team for each thread that has computed, until that thread ends. While teams
    outnumber the cores, all sleep at every barrier, and decoding loses a third of its speed.
    """
    with ThreadPoolExecutor(1, "passing") as thread:
        return thread.submit(function, *arguments).result()
