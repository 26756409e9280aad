"""`antiphon models`: model files from the command line."""

import argparse
import sys
from typing import TYPE_CHECKING, NoReturn

from antiphon.core.folders import Folders
from antiphon.core.progress import Progress, Stage, Watch
from antiphon.library.importer import QUANTS, import_model

if TYPE_CHECKING:
    from argparse import _SubParsersAction

    from tqdm import tqdm

_BAR = "{desc:<12}{percentage:3.0f}% |{bar}| {elapsed} gone, {remaining} left"


def add_parser(subparsers: "_SubParsersAction[argparse.ArgumentParser]") -> None:
    models = subparsers.add_parser("models", help="work with model files")
    commands = models.add_subparsers(required=True, metavar="COMMAND")
    importing = commands.add_parser(
        "import",
        help="convert a safetensors model to GGUF",
        description="Converts a Llama-architecture model to GGUF and prints the new file's path.",
    )
    importing.add_argument(
        "source", metavar="SOURCE", help="a Hugging Face repository (OWNER/NAME) or a folder"
    )
    importing.add_argument(
        "--quant",
        type=str.upper,
        choices=QUANTS,
        default="Q8_0",
        metavar="TYPE",
        help="one of %(choices)s; F16 skips quantizing (default: %(default)s)",
    )
    importing.set_defaults(run=_import)


def _import(args: argparse.Namespace) -> int:
    models = Folders.for_user().create().models
    bars = _StageBars()
    try:
        path = import_model(args.source, args.quant, models, Watch(bars.show))
    finally:
        bars.close()
    print(path)
    return 0


class _StageBars:
    """One bar for each stage, on standard error; a log file gets only a few updates."""

    def __init__(self) -> None:
        self._stage: Stage | None = None
        self._bar: tqdm[NoReturn] | None = None

    def show(self, progress: Progress) -> None:
        from tqdm import tqdm

        if progress.fraction is None:
            return
        if self._bar is None or progress.stage != self._stage:
            self.close()
            self._stage = progress.stage
            self._bar = tqdm(
                desc=progress.stage.capitalize(),
                total=1.0,
                bar_format=_BAR,
                mininterval=0.1 if sys.stderr.isatty() else 10,
            )
        self._bar.update(progress.fraction - self._bar.n)

    def close(self) -> None:
        if self._bar is not None:
            self._bar.close()
