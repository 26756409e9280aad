"""For child processes, to show that a guard is needed."""

import os

from antiphon.core.progress import Watch


def tokenize_whole(path, text):
    os.environ["GGML_NO_BACKTRACE"] = "1"
    from antiphon.llama.model import Model

    return Model(path, 0, Watch()).vocabulary._tokenize(text)
