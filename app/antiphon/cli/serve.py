"""`antiphon serve`: the API without a window."""

import argparse
from functools import partial
from pathlib import Path


def add_parser(subparsers: "argparse._SubParsersAction[argparse.ArgumentParser]") -> None:
    summary = "answer other programs over OpenAI's protocol, without a window"
    parser = subparsers.add_parser("serve", help=summary, description=summary)
    add_model_arguments(parser)
    add = parser.add_argument
    add("--port", type=int, metavar="N", help="0 takes a free one (default: as in the window)")
    add("--sequences", type=int, metavar="N", help="sequence IDs in the pool")
    add("--timeout", type=_above_zero, metavar="SECONDS", help="the time limit of a request")
    parser.set_defaults(run=_run)


def add_model_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--model", type=Path, required=True, metavar="FILE", help="a GGUF file, or a listed name")
    add("--context", type=int, metavar="CELLS", help="the size of the KV pool")
    add("--threads", type=int, metavar="N", help="CPU threads to compute with")
    add("--load-anyway", action="store_const", const=True, help="even if memory seems too short")
    add("--chat-template", metavar="FILE", help="a Jinja file, or a built-in template's name")
    add("--disk-cache", action="store_true", help="keep prompts on disk, to resume from them later")


def _above_zero(text: str) -> float:
    if not 0 < (seconds := float(text)) < float("inf"):
        raise argparse.ArgumentTypeError("must be above 0")
    return seconds


def _run(arguments: argparse.Namespace) -> int:
    from antiphon.cli.headless import run_headless
    from antiphon.cli.serving import serve

    run_headless(partial(serve, arguments))
    return 0
