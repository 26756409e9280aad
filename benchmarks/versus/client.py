"""One streamed chat completion, timed."""

import json
import time
from dataclasses import dataclass, field
from itertools import pairwise

import aiohttp

API_KEY = "benchmark-key-0123456789"


@dataclass
class Answer:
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
        return self.ended_at - self.sent_at - self.first_token_s

    @property
    def longest_stall_s(self) -> float:
        return max(later - earlier for earlier, later in pairwise(self.chunk_times))


class Client:
    def __init__(self, session: aiohttp.ClientSession, port: int, temperature: float) -> None:
        self._session = session
        self._url = f"http://127.0.0.1:{port}/v1/chat/completions"
        self._temperature = temperature
        self.answers: list[Answer] = []

    async def ask(self, max_tokens: int, *turns: str) -> Answer:
        roles = ("user", "assistant")
        body = {
            "messages": [{"role": roles[n % 2], "content": text} for n, text in enumerate(turns)],
            "max_tokens": max_tokens,
            "temperature": self._temperature,
            "seed": len(self.answers),
            "stream": True,
            "stream_options": {"include_usage": True},
        }
        answer = Answer(time.perf_counter())
        self.answers.append(answer)
        headers = {"Authorization": f"Bearer {API_KEY}"}
        async with self._session.post(self._url, json=body, headers=headers) as response:
            response.raise_for_status()
            async for line in response.content:
                if line.startswith(b"data: {"):
                    _take(answer, json.loads(line.removeprefix(b"data: ")))
        answer.ended_at = time.perf_counter()
        return answer


def _take(answer: Answer, chunk: dict) -> None:
    if "error" in chunk:
        raise RuntimeError(chunk["error"])
    if text := "".join(choice["delta"].get("content") or "" for choice in chunk["choices"]):
        answer.text += text
        answer.chunk_times.append(time.perf_counter())
    if usage := chunk.get("usage"):
        answer.generated = usage["completion_tokens"]
        answer.cached = usage["prompt_tokens_details"]["cached_tokens"]
