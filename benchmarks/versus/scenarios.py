"""Each scenario yields its rows' figures for one contestant."""

import asyncio
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import AbstractAsyncContextManager
from dataclasses import dataclass

from benchmarks.versus.client import Answer, Client
from benchmarks.versus.texts import QUESTIONS, Texts

RATE, SECONDS, MEGABYTES = "tok/s", "s", "MB"

# Each call starts the contestant again, on the same data folder.
Start = Callable[[], AbstractAsyncContextManager[Client]]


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


async def first_answer(client: Client, occasion: str) -> Figure:
    answer = await client.ask(8, "Hello")
    seconds = answer.ended_at - client.started_at
    return Figure.of(f"start to first answer, {occasion}", SECONDS, seconds, [answer])


async def prose(client: Client, texts: Texts) -> AsyncIterator[Figure]:
    answers = [await client.ask(160, texts.prose_request()) for _ in range(2)]
    yield _streaming_rate("one tab, open prose", answers)


async def tabs(
    client: Client, texts: Texts, counts: Sequence[int] = range(2, 9)
) -> AsyncIterator[Figure]:
    for count in counts:
        answers = await client.ask_together(96, [texts.prose_request() for _ in range(count)])
        rate = sum(answer.generated for answer in answers) / _whole_s(answers)
        yield Figure.of(f"{count} tabs, different prompts", RATE, rate, answers)


def some_tabs(client: Client, texts: Texts) -> AsyncIterator[Figure]:
    return tabs(client, texts, [3, 8])


def many_tabs(client: Client, texts: Texts) -> AsyncIterator[Figure]:
    return tabs(client, texts, [32])


async def document(client: Client, texts: Texts) -> AsyncIterator[Figure]:
    answers = await client.ask_together(32, QUESTIONS, texts.document(800))
    yield Figure.of("8 tabs, one 800-word document", SECONDS, _whole_s(answers), answers)


async def rewrite(client: Client, texts: Texts) -> AsyncIterator[Figure]:
    requests = [make() for make in (texts.rewrite_code_request, texts.rewrite_text_request) * 2]
    yield _streaming_rate("rewriting code and text", [await client.ask(200, r) for r in requests])


async def paste(client: Client, texts: Texts) -> AsyncIterator[Figure]:
    pasted = asyncio.create_task(client.ask(1, f"{texts.document(1200)}\n\n{QUESTIONS[0]}"))
    await asyncio.sleep(0.2)
    short = await client.ask(16, texts.prose_request())
    yield _first_token("short question after a paste", short)
    yield _first_token("that 1,200-word paste itself", await pasted)


async def stall(client: Client, texts: Texts) -> AsyncIterator[Figure]:
    requests = [texts.prose_request() for _ in range(2)]
    streams = asyncio.create_task(client.ask_together(120, requests))
    await asyncio.sleep(1.0)
    pasted = await client.ask(1, f"{texts.document(1200)}\n\n{QUESTIONS[0]}")
    answers = await streams
    if max(answer.ended_at for answer in answers) < pasted.sent_at:
        raise RuntimeError("the replies ended before the paste: use a larger model")
    worst_s = max(answer.longest_stall_s for answer in answers)
    yield Figure.of("worst stall during a paste", SECONDS, worst_s, answers)


async def long_chat(client: Client, texts: Texts) -> AsyncIterator[Figure]:
    opening = f"{texts.document(5500)}\n\n{QUESTIONS[1]}"
    first = await client.ask(32, opening)
    yield _first_token("5,500-word chat, first token", first)
    second = await client.ask(96, opening, first.text, texts.prose_request())
    yield _first_token("5,500-word chat, next turn's first token", second)
    yield _streaming_rate("5,500-word chat, next reply", [second])


async def restart(start: Start, texts: Texts) -> AsyncIterator[Figure]:
    opening = f"{texts.document(1200)}\n\n{QUESTIONS[0]}"
    async with start() as client:
        first = await client.ask(32, opening)
    async with start() as client:
        second = await client.ask(32, opening, first.text, QUESTIONS[1])
    yield _first_token("next turn after a restart", second)


async def typed(start: Start, texts: Texts) -> AsyncIterator[Figure]:
    async with start() as client:
        answer = await client.ask_after_typing(32, texts.document(1200), QUESTIONS[3])
    yield _first_token("Send after attaching and typing", answer)


SCENARIOS = {
    scenario.__name__: scenario
    for scenario in (prose, tabs, some_tabs, many_tabs, document, rewrite, paste, stall, long_chat)
}
WITH_OWN_PROCESSES = {scenario.__name__: scenario for scenario in (restart, typed)}


def _first_token(row: str, answer: Answer) -> Figure:
    return Figure.of(row, SECONDS, answer.first_token_s, [answer])


def _streaming_rate(row: str, answers: Sequence[Answer]) -> Figure:
    tokens = sum(answer.generated - 1 for answer in answers)
    return Figure.of(row, RATE, tokens / sum(answer.streaming_s for answer in answers), answers)


def _whole_s(answers: Sequence[Answer]) -> float:
    return max(answer.ended_at for answer in answers) - min(answer.sent_at for answer in answers)
