"""From safetensors, on the hub or in a folder, to a GGUF file in the models folder.

Every stage runs in a child process. That keeps the interpreter lock free for the window, and
makes cancelling immediate, even while a server stalls or llama.cpp is busy.
"""

import shutil
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from antiphon.core.child import ChildDied, ChildProcess
from antiphon.core.errors import AntiphonError
from antiphon.core.progress import Stage, Watch
from antiphon.library import hub
from antiphon.library.workshop import bytes_in, publish, require_room, workshop
from antiphon.llama.quantize import BITS_PER_WEIGHT, quantize

T = TypeVar("T")

UNQUANTIZED = "F16"
QUANTS = (UNQUANTIZED, *BITS_PER_WEIGHT)


def import_model(source: str, quant: str, models: Path, watch: Watch) -> Path:
    """`source` is a folder or a hub repository. Raises AntiphonError or WorkCancelled."""
    if quant not in QUANTS:
        raise AntiphonError(
            "{quant} is not a quantization that Antiphon makes.",
            "Choose one of {choices}.",
            quant=quant,
            choices=", ".join(QUANTS),
        )
    try:
        folder = Path(source)
        if folder.is_file():
            raise AntiphonError(
                "{name} is a file.",
                "Give the folder with config.json and the safetensors. A GGUF needs no import.",
                name=folder.name,
            )
        with workshop(models) as scratch, ChildProcess() as child:
            stages = _Stages(child, scratch, watch)
            if folder.is_dir():
                name = _folder_name(folder)
            else:
                name = source.rpartition("/")[2]
                folder = stages.download(source, quant)
            made = stages.convert(folder, name, quant)
            return publish(made, models / file_name(name, quant))
    except ChildDied as death:
        raise AntiphonError(
            "The import stopped unexpectedly ({reason}).",
            "Close other programs to free memory, then try again.",
            reason=str(death),
        ) from None
    except OSError as error:
        raise AntiphonError(
            "The import could not read or write a file: {reason}.",
            "Check the folder's permissions and the free disk space.",
            reason=str(error),
        ) from None


def file_name(name: str, quant: str) -> str:
    return f"{name}-{quant}.gguf"


def _folder_name(folder: Path) -> str:
    folder = folder.resolve()
    # The hub's own cache keeps a model in models--OWNER--NAME/snapshots/COMMIT.
    if folder.parent.name == "snapshots" and folder.parent.parent.name.startswith("models--"):
        return folder.parent.parent.name.rpartition("--")[2]
    return folder.name


@dataclass(frozen=True, slots=True)
class _Stages:
    child: ChildProcess
    scratch: Path
    watch: Watch

    @property
    def _downloads(self) -> Path:
        return self.scratch / "download"

    def download(self, name: str, quant: str) -> Path:
        from antiphon.library.convert import checkpoint

        repository = self._run(Stage.CHECKING, 0, hub.find, name)
        described = sorted(repository.files & checkpoint.DESCRIPTION_FILES)
        self._run(Stage.CHECKING, 0, hub.download, repository, described, self._downloads)
        plan = self._run(Stage.CHECKING, 0, checkpoint.plan, self._downloads, repository.files)
        size = self._run(Stage.CHECKING, 0, hub.size_of, repository, plan.weight_files)
        # The download is deleted before quantizing, so the two never need room together.
        require_room(self.scratch, plan.f16_bytes + max(size, _quantized(plan.f16_bytes, quant)))
        self._run(
            Stage.DOWNLOADING, size, hub.download, repository, plan.weight_files, self._downloads
        )
        return self._downloads

    def convert(self, folder: Path, name: str, quant: str) -> Path:
        from antiphon.library.convert import checkpoint

        present = frozenset(path.name for path in folder.iterdir())
        size = self._run(Stage.CHECKING, 0, checkpoint.plan, folder, present).f16_bytes
        require_room(self.scratch, size + (folder != self._downloads) * _quantized(size, quant))
        converted, quantized = self.scratch / "converted", self.scratch / "quantized"
        self._run(Stage.CONVERTING, size, checkpoint.convert, folder, present, name, converted)
        if quant == UNQUANTIZED:
            return converted
        shutil.rmtree(self._downloads, ignore_errors=True)
        self._run(Stage.QUANTIZING, _quantized(size, quant), quantize, converted, quantized, quant)
        return quantized

    def _run(self, stage: Stage, writes: int, work: Callable[..., T], *arguments: object) -> T:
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


def _quantized(f16_bytes: int, quant: str) -> int:
    return round(f16_bytes * BITS_PER_WEIGHT.get(quant, 0) / 16)
