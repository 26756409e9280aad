"""A server, asked over the OpenAI protocol."""

import asyncio
import json
import os
import socket
import subprocess
import time
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager, suppress
from itertools import count

import aiohttp
import psutil

from benchmarks.versus.client import Answer, Client, Setup

_KEY = "benchmark-key-0123456789"


class ApiClient(Client):
    def __init__(self, process: psutil.Popen, session: aiohttp.ClientSession, setup: Setup) -> None:
        super().__init__(process)
        self._session = session
        self._temperature = setup.temperature
        self._seeds = count()

    async def ask(self, max_tokens: int, *turns: str) -> Answer:
        roles = ("user", "assistant")
        body = {
            "messages": [{"role": roles[n % 2], "content": text} for n, text in enumerate(turns)],
            "max_tokens": max_tokens,
            "temperature": self._temperature,
            "seed": next(self._seeds),
            "stream": True,
            "stream_options": {"include_usage": True},
        }
        answer = Answer(time.perf_counter())
        async with self._session.post("/v1/chat/completions", json=body) as response:
            response.raise_for_status()
            async for line in response.content:
                if line.startswith(b"data: {"):
                    _take(answer, json.loads(line.removeprefix(b"data: ")))
        answer.ended_at = time.perf_counter()
        return answer


@asynccontextmanager
async def serving(program: Sequence[str], setup: Setup) -> AsyncIterator[Client]:
    with socket.create_server(("127.0.0.1", 0)) as unused:
        port = unused.getsockname()[1]
    with psutil.Popen(
        [*program, "--model", str(setup.model), "--port", str(port)],
        env={**os.environ, "ANTIPHON_HOME": str(setup.home), "ANTIPHON_API_KEY": _KEY},
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
    ) as process:
        try:
            async with aiohttp.ClientSession(
                f"http://127.0.0.1:{port}",
                headers={"Authorization": f"Bearer {_KEY}"},
                timeout=aiohttp.ClientTimeout(),
            ) as session:
                client = ApiClient(process, session, setup)
                await _until_healthy(session, process)
                yield client
        finally:
            process.terminate()


async def _until_healthy(session: aiohttp.ClientSession, process: psutil.Popen) -> None:
    while process.poll() is None:
        with suppress(aiohttp.ClientError):
            async with session.get("/health") as response:
                if response.ok:
                    return
        await asyncio.sleep(0.02)
    raise RuntimeError(f"{process.args} ended with status {process.returncode}")


def _take(answer: Answer, chunk: dict) -> None:
    if "error" in chunk:
        raise RuntimeError(chunk["error"])
    if text := "".join(choice["delta"].get("content") or "" for choice in chunk["choices"]):
        answer.text += text
        answer.chunk_times.append(time.perf_counter())
    if usage := chunk.get("usage"):
        answer.generated = usage["completion_tokens"]
        answer.cached = usage["prompt_tokens_details"]["cached_tokens"]
