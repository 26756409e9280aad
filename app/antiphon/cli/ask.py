"""`antiphon ask`: answers on standard output, for pipes."""

import argparse
import sys
from functools import partial
from pathlib import Path

from antiphon.cli.serve import add_model_arguments
from antiphon.core.errors import AntiphonError, WorkCancelled


def add_parser(subparsers: "argparse._SubParsersAction[argparse.ArgumentParser]") -> None:
    summary = "answer a question, or a list of them, on standard output"
    parser = subparsers.add_parser(
        "ask",
        help=summary,
        description=f"{summary}. Text piped to standard input goes before the question.",
    )
    add_model_arguments(parser)
    add = parser.add_argument
    add("question", nargs="*", metavar="QUESTION")
    add(
        "--questions",
        type=Path,
        metavar="FILE",
        help="answer each of its lines, all in one batch, and print a line of JSON for each",
    )
    add("--system", default="", metavar="TEXT", help="a system prompt")
    add("--temperature", type=float, metavar="T", help="0 always takes the likeliest token")
    add("--seed", type=int, metavar="N", help="makes the answer repeatable")
    add("--max-tokens", type=int, metavar="N", help="the longest answer")
    parser.set_defaults(run=_run)


def _run(arguments: argparse.Namespace) -> int:
    from antiphon.cli.asking import ask
    from antiphon.cli.headless import run_headless

    questions = _questions(arguments.questions) if arguments.questions else [""]
    piped = "" if sys.stdin.isatty() else sys.stdin.buffer.read().decode("utf-8-sig", "replace")
    if not "".join((piped, *arguments.question, *questions)).strip():
        raise AntiphonError("There is no question.", "Give it as an argument, or pipe it in.")
    if not run_headless(partial(ask, arguments, piped.rstrip(), questions)):
        raise WorkCancelled
    return 0


def _questions(path: Path) -> list[str]:
    from antiphon.core.questions import questions_in
    from antiphon.storage.attachments.text import read_text
    from antiphon.storage.user_files import reading

    with reading(path):
        content = path.read_bytes()
    try:
        text = read_text(content, path.name)
    except AntiphonError:
        raise AntiphonError(
            "{name} is not plain text.", "Save it as text, a question on each line.", name=path.name
        ) from None
    return questions_in(text)
