"""What the scenarios ask of every contestant, whichever way it is reached."""

import asyncio
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from contextlib import AbstractAsyncContextManager
from dataclasses import dataclass, field
from itertools import pairwise
from pathlib import Path

import psutil


@dataclass
class Answer:
    """Times are those of `time.perf_counter`, which all processes share."""

    sent_at: float
    text: str = ""
    chunk_times: list[float] = field(default_factory=list)
    ended_at: float = 0.0
    generated: int = 0
    cached: int = 0

    @property
    def first_token_s(self) -> float:
        return (self.chunk_times or [self.ended_at])[0] - self.sent_at

    @property
    def streaming_s(self) -> float:
        return self.chunk_times[-1] - self.chunk_times[0]

    @property
    def longest_stall_s(self) -> float:
        return max(later - earlier for earlier, later in pairwise(self.chunk_times))


@dataclass(frozen=True)
class Setup:
    model: Path
    temperature: float
    home: Path


class Client(ABC):
    def __init__(self, process: psutil.Process | None = None) -> None:
        """Made as the process starts. There is none if nothing runs between answers."""
        self.process = process
        self.started_at = time.perf_counter()

    @abstractmethod
    async def ask(self, max_tokens: int, *turns: str) -> Answer:
        """The turns are the user's and the model's in turn."""

    async def ask_together(
        self, max_tokens: int, questions: Sequence[str], document: str = ""
    ) -> list[Answer]:
        return await asyncio.gather(*(self.ask(max_tokens, joined(document, q)) for q in questions))

    async def ask_after_typing(self, max_tokens: int, document: str, question: str) -> Answer:
        """Only a window sees the typing."""
        return await self.ask(max_tokens, joined(document, question))


# Starts fresh processes, and ends them.
Contestant = Callable[[Setup], AbstractAsyncContextManager[Client]]


def joined(*texts: str) -> str:
    return "\n\n".join(filter(None, texts))
