"""Antiphon's window, in a process that takes its orders as lines of JSON."""

import asyncio
import json
import os
import sys
from asyncio.subprocess import PIPE, Process
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager

import psutil

from benchmarks.versus.client import Answer, Client, Setup, joined


class WindowClient(Client):
    def __init__(self, window: Process) -> None:
        super().__init__(psutil.Process(window.pid))
        self._window = window
        self._orders = 0
        self._answered: dict[int, list[dict]] = {}
        self._reading = asyncio.Lock()

    async def ask(self, max_tokens: int, *turns: str) -> Answer:
        opening = turns[0] if turns[1:] else ""
        return (await self._order(max_tokens=max_tokens, texts=turns[-1:], opening=opening))[0]

    async def ask_together(
        self, max_tokens: int, questions: Sequence[str], document: str = ""
    ) -> list[Answer]:
        texts = [joined(document, question) for question in questions]
        return await self._order(max_tokens=max_tokens, texts=texts)

    async def ask_after_typing(self, max_tokens: int, document: str, question: str) -> Answer:
        return (await self._order(max_tokens=max_tokens, texts=[question], attached=document))[0]

    async def _order(self, **order: object) -> list[Answer]:
        self._orders = number = self._orders + 1
        self._window.stdin.write(json.dumps({"number": number, **order}).encode() + b"\n")
        while number not in self._answered:
            async with self._reading:
                if number not in self._answered:
                    done, answers = json.loads(await self._window.stdout.readline())
                    self._answered[done] = answers
        return [Answer(**answer) for answer in self._answered.pop(number)]


@asynccontextmanager
async def showing(setup: Setup) -> AsyncIterator[Client]:
    window = await asyncio.create_subprocess_exec(
        sys.executable,
        *("-m", "benchmarks.versus.in_window", setup.model, str(setup.temperature)),
        stdin=PIPE,
        stdout=PIPE,
        env={**os.environ, "ANTIPHON_HOME": str(setup.home)},
        limit=1 << 24,
    )
    try:
        yield WindowClient(window)
    finally:
        await window.communicate(b"")
