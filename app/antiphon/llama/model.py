"""A model's weights and metadata."""

import ctypes
import os
import re
from pathlib import Path
from typing import Self

from antiphon.core.errors import AntiphonError, Fix
from antiphon.core.progress import Progress, Stage, Watch
from antiphon.llama.binding import CapturedLog, api, captured_log
from antiphon.llama.handle import Handle
from antiphon.llama.vocabulary import Vocabulary

ALL_LAYERS = -1


class Model:
    def __init__(self, path: Path, gpu_layers: int | None, watch: Watch) -> None:
        self.path = path
        self.handle = _load(path, ALL_LAYERS if gpu_layers is None else gpu_layers, watch)
        try:
            pointer = self.handle.pointer
            _check_it_generates(pointer, path)
            self.vocabulary = Vocabulary(self.handle)
            self.parameters: int = api.llama_model_n_params(pointer)
            self.weights_bytes: int = api.llama_model_size(pointer)
            self.trained_tokens: int = api.llama_model_n_ctx_train(pointer)
            self.window: int = api.llama_model_n_swa(pointer)
            self.is_hybrid: bool = api.llama_model_is_hybrid(pointer)
            self.is_recurrent: bool = api.llama_model_is_recurrent(pointer)
            template = api.llama_model_chat_template(pointer, None) or b""
            self.chat_template: str = template.decode(errors="replace")
            # The output layer counts as one more.
            layers = api.llama_model_n_layer(pointer) + 1
            wanted = layers if gpu_layers is None or gpu_layers < 0 else min(gpu_layers, layers)
            self.gpu_layers: int = wanted if api.llama_supports_gpu_offload() else 0
        except BaseException:
            self.close()
            raise

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_error: object) -> None:
        self.close()

    def metadata(self, key: str) -> str:
        """Empty if the file lacks the key."""
        value = ctypes.create_string_buffer(512)
        with self.handle.borrowed() as pointer:
            api.llama_model_meta_val_str(pointer, key.encode(), value, len(value))
        return value.value.decode(errors="replace")

    def close(self) -> None:
        self.handle.close()


def _load(path: Path, gpu_layers: int, watch: Watch) -> Handle:
    def keep_going(fraction: float, _user_data: object) -> bool:
        # An exception cannot cross C, so cancelling is told by the result.
        if not watch.cancelled.is_set():
            watch.on_progress(Progress(Stage.LOADING, fraction))
        return not watch.cancelled.is_set()

    params = api.llama_model_default_params()
    params.n_gpu_layers = gpu_layers
    params.progress_callback = api.llama_progress_callback(keep_going)
    with captured_log() as log:
        pointer = api.llama_model_load_from_file(os.fsencode(path), params)
    if not pointer:
        watch.check()
        raise _load_error(path, log)
    return Handle(pointer, api.llama_model_free)


def _load_error(path: Path, log: CapturedLog) -> AntiphonError:
    errors = "\n".join(log.errors)
    if unknown := re.search(r"unknown model architecture: '(.{0,80}?)'", errors):
        return AntiphonError(
            "{name} uses the architecture “{architecture}”, which this version cannot run.",
            "Choose another model, or update Antiphon.",
            Fix.CHOOSE_MODEL,
            name=path.name,
            architecture=unknown[1],
        )
    if re.search("(unable|failed) to allocate", errors):
        return AntiphonError(
            "There is not enough memory for the weights of {name}.",
            "Put fewer layers on the GPU, close other programs, or choose a smaller model.",
            Fix.LOAD_OPTIONS,
            name=path.name,
        )
    return AntiphonError(
        "llama.cpp cannot load {name}: {reason}.",
        "Download the file again, or choose another model.",
        Fix.CHOOSE_MODEL,
        name=path.name,
        reason=log.first_error,
    )


def _check_it_generates(pointer: int, path: Path) -> None:
    if api.llama_model_has_encoder(pointer) or api.llama_model_is_diffusion(pointer):
        raise AntiphonError(
            "{name} is an encoder or diffusion model, which cannot stream a chat.",
            "Choose a chat or instruct model.",
            Fix.CHOOSE_MODEL,
            name=path.name,
        )
