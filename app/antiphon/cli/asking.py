"""The work of `antiphon ask`. Only the answer goes to standard output, never the reasoning."""

import argparse
import sys

from antiphon.cli.headless import Headless
from antiphon.core.chat import StopReason, new_id
from antiphon.core.errors import AntiphonError
from antiphon.core.request import Priority, Request
from antiphon.core.sampling import Sampling, check_sampling
from antiphon.engine.protocol.messages import ChatMessage, ChatRequest, Speaker
from antiphon.storage.codec import well_formed


async def ask(arguments: argparse.Namespace, question: str, headless: Headless) -> None:
    sampling = Sampling(
        temperature=arguments.temperature, seed=arguments.seed, max_tokens=arguments.max_tokens
    )
    check_sampling(sampling)
    path, options = headless.chosen_model(arguments, sequences=1)
    info = await headless.models.load(path, options)
    turns = (Speaker.SYSTEM, arguments.system), (Speaker.USER, question)
    messages = tuple(ChatMessage(role, (well_formed(text),)) for role, text in turns if text)
    write_chat = headless.models.get(path).protocol.chat
    chat = await headless.workers.run(write_chat, ChatRequest(messages, sampling))
    parser, owner = chat.new_parser(), new_id()
    request = Request(
        owner, owner, chat.prompt, sampling.over(info.sampling), Priority.API, may_reach_disk=False
    )
    with headless.requests.submitted([request]) as feed:
        while feed.open_ids:
            for update in await feed.take():
                _show(parser.feed(update.text, update.tokens).content)
    _show(parser.finish().content + "\n")
    if problem := update.problem:
        raise problem.as_error()
    if update.stop_reason is StopReason.LENGTH:
        raise AntiphonError("The answer filled the context.", "Give a larger --context.")


def _show(text: str) -> None:
    sys.stdout.buffer.write(text.encode())
    sys.stdout.flush()
