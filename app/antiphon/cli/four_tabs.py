"""The self-test's script: four prompts in four tabs, which must stream in shared decode steps."""

import asyncio
from collections.abc import Callable, Collection, Iterable
from dataclasses import replace
from pathlib import Path

from antiphon.cli.application import Application
from antiphon.core.errors import AntiphonError, Problem, WorkCancelled
from antiphon.core.model import LoadOptions
from antiphon.core.report import DecodeStep
from antiphon.core.sampling import Sampling
from antiphon.services.chats.open_chat import OpenChat

PROMPTS = (
    "Write a Python function that checks whether a number is prime.",
    "Give me five tips for a first visit to Kyoto.",
    "Write a short poem about the sea at night.",
    "Explain why the sky is blue, step by step.",
)
# Small, so that the pool map has something to show.
_OPTIONS = LoadOptions(pool_cells=1024)
_SAMPLING = Sampling(temperature=0.0, repeat_penalty=1.1, max_tokens=200)
# By then the panes have filled up, and are worth a picture.
_STEPS_TO_WATCH = 72
_PATIENCE_S = 600


def shared_steps(steps: Iterable[DecodeStep], owners: Collection[str]) -> int:
    """How many of the steps generated a token for every one of the owners."""
    generating = ({share.owner for share in step.shares if share.decode_tokens} for step in steps)
    return sum(together >= set(owners) for together in generating)


async def check_four_tabs(application: Application, model: Path, screenshot: Path | None) -> None:
    """Raises AntiphonError with the reason for a failure."""
    problems: list[Problem] = []
    steps: list[DecodeStep] = []
    application.choice.failed.connect(lambda problem, _model: problems.append(problem))
    application.engine.reported.connect(lambda report: steps.extend(report.steps))

    async def until(condition: Callable[[], object]) -> None:
        for _ in range(_PATIENCE_S * 50):
            await asyncio.sleep(0.02)
            if problems:
                raise problems[0].as_error()
            if application.quit_requested.is_set():
                raise WorkCancelled
            if condition():
                return
        raise AntiphonError("The self-test gave up after {seconds} s.", seconds=_PATIENCE_S)

    await application.open()
    application.choice.use(model, _OPTIONS)
    await until(lambda: application.preferences.current_model)
    chats = _ask(application, problems.append)
    owners = [chat.id for chat in chats]
    # A composer gives up its text once its request waits for the engine. If that ran already, a
    # fast machine could finish the first reply before the last was asked for.
    await until(lambda: all(chat.branch and not chat.draft.text for chat in chats))
    application.engine.start()
    await until(lambda: shared_steps(steps, owners) >= _STEPS_TO_WATCH or not _busy(chats))
    if screenshot and not application.window.grab().save(str(screenshot)):
        raise AntiphonError("The picture could not be saved as {path}.", path=str(screenshot))
    application.chats.stop_all()
    await until(lambda: not _busy(chats))
    await _check_saved_replies(application, chats)
    if not (shared := shared_steps(steps, owners)):
        raise AntiphonError("The four tabs replied, but never in one decode step.")
    print(f"Passed: four tabs streamed together in {shared} of {len(steps)} decode steps.")


def _ask(application: Application, on_refusal: Callable[[Problem], None]) -> list[OpenChat]:
    workspace = application.window.workspace
    while len(workspace.docks) < len(PROMPTS):
        workspace.new_chat()
    workspace.arrange(len(PROMPTS))
    chats = []
    for tab, prompt in zip(workspace.tabs(), PROMPTS, strict=True):
        chat = application.chats.get(tab.key)
        assert chat is not None
        chat.set_settings(replace(chat.settings, sampling=_SAMPLING))
        chat.refused.connect(on_refusal)
        tab.send_text(prompt)
        chats.append(chat)
    return chats


def _busy(chats: Iterable[OpenChat]) -> bool:
    return any(chat.busy for chat in chats)


async def _check_saved_replies(application: Application, chats: Iterable[OpenChat]) -> None:
    for number, chat in enumerate(chats, 1):
        record = await application.archive.load(chat.id)
        reply = record.branch()[-1].reply if record else None
        if reply and reply.problem:
            raise reply.problem.as_error()
        if not (reply and reply.tokens):
            raise AntiphonError("Tab {number} has no saved reply.", number=number)
