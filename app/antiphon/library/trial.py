"""Tries a model file in a child process first, since llama.cpp aborts on many odd files."""

import os
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from importlib.metadata import version
from pathlib import Path
from typing import TypeVar

from antiphon.core.batch import DecodeResult, Run, TileRun
from antiphon.core.child import ChildDied, ChildProcess
from antiphon.core.errors import AntiphonError, Fix
from antiphon.core.files import file_identity
from antiphon.core.progress import Stage, Watch
from antiphon.library.gguf_check import check_gguf

T = TypeVar("T")

# With only one, the trial would not use the shared cache that tabs do.
_SEQUENCES = 2


def ensure_tried(path: Path, gpu_layers: int | None, passed_folder: Path, watch: Watch) -> None:
    try:
        _try_once(partial(_load_and_decode, path, gpu_layers), [path], passed_folder, watch)
    except ChildDied:
        raise AntiphonError(
            "{name} crashed llama.cpp in a trial run, so it was not loaded.",
            "The file is damaged, or too large for this machine. Download it again, or choose "
            "another model.",
            Fix.CHOOSE_MODEL,
            name=path.name,
        ) from None


def ensure_projector_tried(
    path: Path, projector: Path, gpu_layers: int | None, passed_folder: Path, watch: Watch
) -> None:
    trial = partial(_look_at_a_picture, path, gpu_layers, projector)
    try:
        check_gguf(projector)
        _try_once(trial, [path, projector], passed_folder, watch)
    except (AntiphonError, ChildDied) as error:
        if isinstance(error, AntiphonError) and error.problem.fix is Fix.LOAD_OPTIONS:
            raise
        raise AntiphonError(
            "The projector {name} is missing or damaged, or crashed llama.cpp in a trial run.",
            "Download it again, or switch pictures off in the load options.",
            Fix.LOAD_OPTIONS,
            name=projector.name,
        ) from error


def _try_once(
    trial: Callable[[], None], files: list[Path], passed_folder: Path, watch: Watch
) -> None:
    """A pass is remembered for those files and that llama.cpp. A failure is tried again."""
    passed = passed_folder / "-".join([*map(file_identity, files), version("llama-cpp-python")])
    if passed.exists():
        return
    watch.report(Stage.CHECKING)
    with ChildProcess() as child:
        child.call(without_debugger, trial, watch=watch)
    with suppress(OSError):
        passed_folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        passed.touch()


def without_debugger(trial: Callable[[], T]) -> T:
    os.environ["GGML_NO_BACKTRACE"] = "1"  # Or an abort would start one.
    return trial()


def _look_at_a_picture(path: Path, gpu_layers: int | None, projector_path: Path) -> None:
    from antiphon.llama.context import Context
    from antiphon.llama.context_setup import BATCH_TOKENS
    from antiphon.llama.cores import default_threads
    from antiphon.llama.model import Model
    from antiphon.llama.offload import layers_for_trial
    from antiphon.llama.projector import Projector, TileShape

    threads, size = default_threads(), (64, 64)
    with (
        Model(path, layers_for_trial(path, gpu_layers), Watch()) as model,
        Projector(projector_path, model, threads) as projector,
    ):
        if not projector.sees:
            return
        parts = projector.parts(size)
        first = next(at for at, part in enumerate(parts) if isinstance(part, TileShape))
        with projector.cut(size, bytes(3 * size[0] * size[1])) as chunks:
            tile = projector.encode(chunks, first)
        cells = 1 if tile.is_causal else len(tile.values)
        if cells > BATCH_TOKENS:
            raise projector.unusable("a picture has more cells than one step takes")
        with Context(model, BATCH_TOKENS, _SEQUENCES, threads) as context:
            if context.decode_tile(TileRun(0, 0, tile, 0, cells)) is not DecodeResult.DONE:
                raise projector.unusable("the model cannot compute with its output")


def _load_and_decode(path: Path, gpu_layers: int | None) -> None:
    import numpy as np

    from antiphon.llama.context import Context
    from antiphon.llama.context_setup import SMALLEST_POOL
    from antiphon.llama.cores import default_threads
    from antiphon.llama.model import Model
    from antiphon.llama.offload import layers_for_trial

    gpu_layers = layers_for_trial(path, gpu_layers)
    with (
        Model(path, gpu_layers, Watch()) as model,
        Context(model, SMALLEST_POOL, _SEQUENCES, default_threads()) as context,
    ):
        tokens = model.vocabulary.tokenize("Hi é 你 🙂\n")[:4]
        model.vocabulary.text(tokens)
        context.decode([Run(0, 0, tokens, logit_rows=1)])
        # Some models rule tokens out with minus infinity, so only the best must be a number.
        if not np.isfinite(context.logits(0).max()):
            raise AntiphonError(
                "{name} computes nothing but invalid numbers: its weights are damaged.",
                "Download it again, or choose another model.",
                Fix.CHOOSE_MODEL,
                name=path.name,
            )
