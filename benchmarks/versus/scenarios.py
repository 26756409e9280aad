"""Each scenario yields its rows' figures for one contestant."""

import asyncio
import json
import os
import subprocess
import sys
import tempfile
from collections.abc import AsyncIterator, Sequence
from dataclasses import dataclass

from benchmarks.versus.client import Answer, Client
from benchmarks.versus.servers import ANTIPHON, Server
from benchmarks.versus.texts import QUESTIONS, Texts

RATE, SECONDS, MEGABYTES = "tok/s", "s", "MB"
_TYPING_S = 20


@dataclass(frozen=True)
class Figure:
    row: str
    unit: str
    value: float
    cached: int = 0
    generated: int = 0

    @classmethod
    def of(cls, row: str, unit: str, value: float, answers: Sequence[Answer]) -> "Figure":
        cached, generated = sum(a.cached for a in answers), sum(a.generated for a in answers)
        return cls(row, unit, value, cached, generated)


async def prose(client: Client, texts: Texts) -> AsyncIterator[Figure]:
    answers = [await client.ask(160, texts.prose_request()) for _ in range(2)]
    yield _streaming_rate("one tab, open prose", answers)


async def tabs(
    client: Client, texts: Texts, counts: Sequence[int] = range(2, 9)
) -> AsyncIterator[Figure]:
    for count in counts:
        answers = await asyncio.gather(
            *(client.ask(96, texts.prose_request()) for _ in range(count))
        )
        rate = sum(answer.generated for answer in answers) / _whole_s(answers)
        yield Figure.of(f"{count} tabs, different prompts", RATE, rate, answers)


def some_tabs(client: Client, texts: Texts) -> AsyncIterator[Figure]:
    return tabs(client, texts, [3, 8])


def many_tabs(client: Client, texts: Texts) -> AsyncIterator[Figure]:
    return tabs(client, texts, [32])


async def document(client: Client, texts: Texts) -> AsyncIterator[Figure]:
    text = texts.document(800)
    answers = await asyncio.gather(*(client.ask(32, f"{text}\n\n{q}") for q in QUESTIONS))
    yield Figure.of("8 tabs, one 800-word document", SECONDS, _whole_s(answers), answers)


async def rewrite(client: Client, texts: Texts) -> AsyncIterator[Figure]:
    requests = (texts.rewrite_code_request(), texts.rewrite_text_request())
    yield _streaming_rate("rewriting code and text", [await client.ask(200, r) for r in requests])


async def paste(client: Client, texts: Texts) -> AsyncIterator[Figure]:
    pasted = asyncio.create_task(client.ask(1, f"{texts.document(1200)}\n\n{QUESTIONS[0]}"))
    await asyncio.sleep(0.2)
    short = await client.ask(16, texts.prose_request())
    yield Figure.of("short question after a paste", SECONDS, short.first_token_s, [short])
    long = await pasted
    yield Figure.of("that 1,200-word paste itself", SECONDS, long.first_token_s, [long])


async def stall(client: Client, texts: Texts) -> AsyncIterator[Figure]:
    streams = asyncio.gather(*(client.ask(120, texts.prose_request()) for _ in range(2)))
    await asyncio.sleep(1.0)
    await client.ask(1, f"{texts.document(1200)}\n\n{QUESTIONS[0]}")
    answers = await streams
    worst_s = max(answer.longest_stall_s for answer in answers)
    yield Figure.of("worst stall during a paste", SECONDS, worst_s, answers)


async def long_chat(client: Client, texts: Texts) -> AsyncIterator[Figure]:
    opening = f"{texts.document(5500)}\n\n{QUESTIONS[1]}"
    first = await client.ask(32, opening)
    yield Figure.of("5,500-word chat, first token", SECONDS, first.first_token_s, [first])
    second = await client.ask(96, opening, first.text, texts.prose_request())
    yield _streaming_rate("5,500-word chat, next reply", [second])


async def restart(server: Server, texts: Texts) -> AsyncIterator[Figure]:
    row, opening = "next turn after a restart", f"{texts.document(1200)}\n\n{QUESTIONS[0]}"
    if server.name == ANTIPHON:
        with tempfile.TemporaryDirectory() as home:
            _through_a_tab(server, home, opening)
            yield Figure(row, SECONDS, *_through_a_tab(server, home, QUESTIONS[1]))
        return
    # It keeps nothing across a restart, so the first turn need not be run to time the second.
    async with server.running() as (client, _):
        answer = await client.ask(32, opening, "It is about Python.", QUESTIONS[1])
    yield Figure.of(row, SECONDS, answer.first_token_s, [answer])


async def typed(server: Server, texts: Texts) -> AsyncIterator[Figure]:
    row, text = "Send after attaching and typing", texts.document(1200)
    if server.name == ANTIPHON:
        with tempfile.TemporaryDirectory() as home:
            yield Figure(row, SECONDS, *_through_a_tab(server, home, QUESTIONS[3], text, _TYPING_S))
        return
    async with server.running() as (client, _):
        answer = await client.ask(32, f"{text}\n\n{QUESTIONS[3]}")
    yield Figure.of(row, SECONDS, answer.first_token_s, [answer])


ON_ONE_SERVER = {f.__name__: f for f in (prose, tabs, document, rewrite, paste, stall)}
ONLY_IF_NAMED = {f.__name__: f for f in (some_tabs, many_tabs, long_chat)}
WITH_OWN_PROCESSES = {f.__name__: f for f in (restart, typed)}


def _streaming_rate(row: str, answers: Sequence[Answer]) -> Figure:
    tokens = sum(answer.generated - 1 for answer in answers)
    return Figure.of(row, RATE, tokens / sum(answer.streaming_s for answer in answers), answers)


def _whole_s(answers: Sequence[Answer]) -> float:
    return max(answer.ended_at for answer in answers) - min(answer.sent_at for answer in answers)


def _through_a_tab(
    server: Server, home: str, text: str, document: str = "", typing_s: float = 0
) -> tuple[float, int, int]:
    orders = {"model": str(server.model), "text": text, "document": document, "typing_s": typing_s}
    printed = subprocess.check_output(
        [sys.executable, "-m", "benchmarks.versus.tab"],
        input=json.dumps(orders).encode(),
        env={**os.environ, "ANTIPHON_HOME": home},
        timeout=600,
    )
    return tuple(json.loads(printed))
