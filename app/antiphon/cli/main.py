"""The `antiphon` command. Spawned children import this again, so it imports next to nothing."""

import argparse
import io
import multiprocessing
import os
import sys
from collections.abc import Sequence
from pathlib import Path

from antiphon.core.errors import AntiphonError, WorkCancelled

INTERRUPTED_STATUS = 130


def main(arguments: Sequence[str] | None = None) -> int:
    multiprocessing.freeze_support()
    # Whatever library makes a file, only its owner may read it.
    os.umask(0o077)
    # Importing NumPy would start threads that nothing uses, and that spin while a model loads.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        parsed = _parse(sys.argv[1:] if arguments is None else arguments)
        status: int = parsed.run(parsed)
    except AntiphonError as error:
        print(f"antiphon: {error}", file=sys.stderr)
        return 1
    except (KeyboardInterrupt, WorkCancelled):
        return INTERRUPTED_STATUS
    except BrokenPipeError:
        # The reader has all it wants, as `head` does. Python would try again at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    return status


def _parse(arguments: Sequence[str]) -> argparse.Namespace:
    from antiphon.cli import ask, chats, models, self_test, serve

    parser = argparse.ArgumentParser(
        "antiphon",
        usage="%(prog)s [MODEL.gguf]\n       %(prog)s COMMAND ...",
        description="Chat with local GGUF models in many tabs at once. "
        "Without a command, opens the window and loads MODEL.gguf or the last model used.",
    )
    parser.add_argument("--version", action=_PrintVersion, nargs=0, help="show the version")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", prog="antiphon")
    for module in (serve, ask, models, chats, self_test):
        module.add_parser(commands)
    parser.set_defaults(run=_open_window, model=None)
    # argparse cannot hold an optional file and subcommands in one position.
    if arguments and arguments[0] not in commands.choices and _looks_like_file(arguments[0]):
        return parser.parse_args(arguments[1:], argparse.Namespace(model=Path(arguments[0])))
    return parser.parse_args(arguments)


def _looks_like_file(argument: str) -> bool:
    """A mistyped command should get the usage, not a window."""
    return not argument.startswith("-") and bool(Path(argument).suffix or Path(argument).exists())


def _open_window(arguments: argparse.Namespace) -> int:
    from antiphon.cli.launch import open_window

    return open_window(arguments.model)


class _PrintVersion(argparse.Action):
    def __call__(self, parser: argparse.ArgumentParser, *_: object, **__: object) -> None:
        from importlib.metadata import version

        print(f"antiphon {version('antiphon')}")
        parser.exit()
