"""Long work's progress in the terminal."""

import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import NoReturn

from tqdm import tqdm

from antiphon.core.progress import Progress, Stage, Watch

_BAR = "{desc:<12}{percentage:3.0f}% |{bar}| {elapsed} gone, {remaining} left"


@contextmanager
def watching(delay_s: float = 0) -> Iterator[Watch]:
    """One bar for each stage, on standard error; a log file gets only a few updates."""
    current: dict[Stage, tqdm[NoReturn]] = {}

    def show(progress: Progress) -> None:
        if progress.fraction is None:
            return
        if progress.stage not in current:
            open_bar.close()
            current.clear()
            current[progress.stage] = open_bar.enter_context(
                tqdm(
                    desc=progress.stage.capitalize(),
                    total=1.0,
                    bar_format=_BAR,
                    mininterval=0.1 if sys.stderr.isatty() else 10,
                    delay=delay_s,
                )
            )
        bar = current[progress.stage]
        bar.update(progress.fraction - bar.n)

    with ExitStack() as open_bar:
        yield Watch(show)
