"""Converting and quantizing, in a child process.

That keeps the interpreter lock free for the window, and makes cancelling immediate, even while
llama.cpp is busy.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from antiphon.core.child import ChildDied, ChildProcess
from antiphon.core.errors import AntiphonError
from antiphon.core.progress import Stage, Watch
from antiphon.library.orders import explaining_disk_errors
from antiphon.library.workshop import bytes_in, workshop

T = TypeVar("T")


@dataclass(frozen=True, slots=True)
class Stages:
    child: ChildProcess
    scratch: Path
    watch: Watch

    def run(self, stage: Stage, writes: int, work: Callable[..., T], *arguments: object) -> T:
        """Progress is the share of `writes` bytes that has reached the scratch folder."""
        before = bytes_in(self.scratch)

        def report() -> None:
            share = (bytes_in(self.scratch) - before) / writes if writes else None
            self.watch.report(stage, share and max(0.0, min(share, 0.99)))

        report()
        result = self.child.call(work, *arguments, watch=self.watch, on_wait=report)
        if writes:
            self.watch.report(stage, 1.0)
        return result


@contextmanager
def staged(models: Path, watch: Watch) -> Iterator[Stages]:
    try:
        with explaining_disk_errors(), workshop(models) as scratch, ChildProcess() as child:
            yield Stages(child, scratch, watch)
    except ChildDied as death:
        raise AntiphonError(
            "Making the model stopped unexpectedly ({reason}).",
            "Close other programs to free memory, then try again.",
            reason=str(death),
        ) from None


def check_quant(quant: str, choices: tuple[str, ...]) -> None:
    if quant not in choices:
        raise AntiphonError(
            "{quant} is not a quantization that Antiphon makes.",
            "Choose one of {choices}.",
            quant=quant,
            choices=", ".join(choices),
        )
