"""Tries a model file in a child process first, since llama.cpp aborts on many odd files."""

import os
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path

from antiphon.core.batch import Run
from antiphon.core.child import ChildDied, ChildProcess
from antiphon.core.errors import AntiphonError, Fix
from antiphon.core.files import file_identity
from antiphon.core.progress import Stage, Watch


def ensure_tried(path: Path, gpu_layers: int | None, passed_folder: Path, watch: Watch) -> None:
    """A pass is remembered for that file and that llama.cpp. A failure is tried again."""
    passed = passed_folder / f"{file_identity(path)}-{version('llama-cpp-python')}"
    if passed.exists():
        return
    watch.report(Stage.CHECKING)
    try:
        with ChildProcess() as child:
            child.call(_load_and_decode, path, gpu_layers, watch=watch)
    except ChildDied:
        raise AntiphonError(
            "{name} crashed llama.cpp in a trial run, so it was not loaded.",
            "The file is damaged, or too large for this machine. Download it again, or choose "
            "another model.",
            Fix.CHOOSE_MODEL,
            name=path.name,
        ) from None
    with suppress(OSError):
        passed_folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        passed.touch()


def _load_and_decode(path: Path, gpu_layers: int | None) -> None:
    os.environ["GGML_NO_BACKTRACE"] = "1"  # Or an abort would start a debugger.
    import numpy as np

    from antiphon.llama.context import SMALLEST_POOL, Context
    from antiphon.llama.model import Model

    with Model(path, gpu_layers, Watch()) as model, Context(model, SMALLEST_POOL, 1, 2) as context:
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
