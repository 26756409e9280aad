"""The work of `antiphon ask`. Only answers go to standard output, never the reasoning."""

import argparse
import json
import sys
from collections.abc import AsyncGenerator, AsyncIterator, Iterator, Sequence
from contextlib import aclosing, contextmanager

from antiphon.cli.headless import Headless
from antiphon.core.chat import StopReason, new_id
from antiphon.core.errors import AntiphonError, Problem
from antiphon.core.progress import Stage
from antiphon.core.report import RequestUpdate, StepReport, disk_key
from antiphon.core.request import Request
from antiphon.core.sampling import Sampling, check_sampling
from antiphon.engine.protocol.messages import ChatMessage, ChatRequest, Speaker
from antiphon.engine.protocol.parser import ReplyParser
from antiphon.storage.codec import well_formed

_FILLED_CONTEXT = Problem("The answer filled the context.", "Give a larger --context.")

# Which question, more of its answer, and the update that brought it.
_Piece = tuple[int, str, RequestUpdate]


async def ask(
    arguments: argparse.Namespace, document: str, questions: Sequence[str], headless: Headless
) -> None:
    sampling = Sampling(
        temperature=arguments.temperature, seed=arguments.seed, max_tokens=arguments.max_tokens
    )
    check_sampling(sampling)
    path, options = headless.chosen_model(arguments, sequences=None if questions[1:] else 1)
    info = await headless.models.load(path, options)
    write_chat = headless.models.get(path).protocol.chat
    requests, parsers = list[Request](), list[ReplyParser]()
    for number, question in enumerate(questions, 1):
        text = "\n\n".join(filter(None, (document, " ".join(arguments.question), question)))
        turns = (Speaker.SYSTEM, arguments.system), (Speaker.USER, text)
        messages = tuple(ChatMessage(role, (well_formed(text),)) for role, text in turns if text)
        try:
            chat = await headless.workers.run(write_chat, ChatRequest(messages, sampling))
        except AntiphonError as error:
            if not arguments.questions:
                raise
            raise AntiphonError(
                "Question {number} cannot be asked. {reason}", number=number, reason=str(error)
            ) from error
        # One saved copy serves every question, and asking again replaces it.
        is_saved = arguments.disk_cache and not requests
        owner = disk_key(well_formed(arguments.system + document)) if is_saved else new_id()
        complete = sampling.over(info.sampling)
        requests.append(Request(new_id(), owner, chat.prompt, complete, may_reach_disk=is_saved))
        parsers.append(chat.new_parser())
    async with aclosing(_pieces(headless, requests, parsers)) as pieces:
        await (_list_answers(pieces, questions) if arguments.questions else _stream_answer(pieces))


async def _pieces(
    headless: Headless, requests: Sequence[Request], parsers: Sequence[ReplyParser]
) -> AsyncGenerator[_Piece, None]:
    numbers = {request.id: number for number, request in enumerate(requests)}
    with headless.requests.submitted(requests) as feed:
        with _showing_prefill(headless):
            updates = await feed.take()
        while updates:
            for update in updates:
                number = numbers[update.request_id]
                text = parsers[number].feed(update.text, update.tokens).content
                text += parsers[number].finish().content if update.stop_reason else ""
                yield number, text, update
            updates = await feed.take() if feed.open_ids else []


async def _stream_answer(pieces: AsyncIterator[_Piece]) -> None:
    async for _, text, update in pieces:
        _show(text + "\n" if update.stop_reason else text)
        if problem := _problem(update):
            raise problem.as_error()


async def _list_answers(pieces: AsyncIterator[_Piece], questions: Sequence[str]) -> None:
    """A line of JSON each, in the questions' order. One that fails does not cost the others."""
    lines = [{"question": question, "answer": ""} for question in questions]
    ended, shown = set[int](), 0
    async for number, text, update in pieces:
        lines[number]["answer"] += text
        if problem := _problem(update):
            lines[number]["error"] = str(problem)
        if update.stop_reason:
            ended.add(number)
        while shown in ended:
            _show(json.dumps(lines[shown], ensure_ascii=False) + "\n")
            shown += 1
    if failed := sum("error" in line for line in lines):
        raise AntiphonError(
            "{count} of {total} answers are incomplete.",
            "Each of them has an error that says why.",
            count=failed,
            total=len(lines),
        )


@contextmanager
def _showing_prefill(headless: Headless) -> Iterator[None]:
    if not sys.stderr.isatty():
        yield
        return
    from antiphon.cli.progress_bar import watching

    def show(report: StepReport) -> None:
        if shares := [u.prefilled_tokens / u.stats.prompt_tokens for u in report.updates]:
            watch.report(Stage.READING, max(shares))

    with watching(delay_s=1) as watch:
        headless.engine.reported.connect(show)
        try:
            yield
        finally:
            headless.engine.reported.disconnect(show)


def _problem(update: RequestUpdate) -> Problem | None:
    return update.problem or (_FILLED_CONTEXT if update.stop_reason is StopReason.LENGTH else None)


def _show(text: str) -> None:
    sys.stdout.buffer.write(text.encode())
    sys.stdout.flush()
