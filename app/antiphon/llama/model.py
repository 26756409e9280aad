"""A model's weights and metadata."""

import ctypes
import os
import re
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import Any, Self

from antiphon.core.errors import AntiphonError, Fix
from antiphon.core.model import Adapter, LoadMode
from antiphon.core.progress import Progress, Stage, Watch
from antiphon.llama.binding import CapturedLog, api, captured_log
from antiphon.llama.buffers import layers_on_gpu
from antiphon.llama.handle import Handle
from antiphon.llama.model_files import ModelFiles
from antiphon.llama.vocabulary import Vocabulary

ALL_LAYERS = -1
_LOAD_MODES = {LoadMode.AUTOMATIC: -1, LoadMode.READ: 0, LoadMode.MAPPED: 1, LoadMode.LOCKED: 2}


class Model:
    def __init__(
        self,
        path: Path,
        gpu_layers: int | None,
        watch: Watch,
        mode: LoadMode = LoadMode.AUTOMATIC,
        adapters: Sequence[Adapter] = (),
    ) -> None:
        self.path = path
        self.files = ModelFiles(path)
        params = self._params(ALL_LAYERS if gpu_layers is None else gpu_layers, mode)
        self.handle, self.log_lines = _load(path, params, watch)
        try:
            pointer = self.handle.pointer
            _check_it_generates(pointer, path)
            self.parameters: int = api.llama_model_n_params(pointer)
            self.weights_bytes: int = api.llama_model_size(pointer)
            self.trained_tokens: int = api.llama_model_n_ctx_train(pointer)
            self.window: int = api.llama_model_n_swa(pointer)
            self.is_hybrid: bool = api.llama_model_is_hybrid(pointer)
            self.is_recurrent: bool = api.llama_model_is_recurrent(pointer)
            template = api.llama_model_chat_template(pointer, None) or b""
            self.chat_template: str = template.decode(errors="replace")
            # The output layer counts as one more.
            on_gpu = layers_on_gpu(self.log_lines)
            self.layers, self.gpu_layers = len(on_gpu), sum(on_gpu.values())
            # llama.cpp frees them with the model, which outlasts its contexts.
            self.adapters = [(self._load_adapter(each.path), each.scale) for each in adapters]
        except BaseException:
            self.close()
            raise

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_error: object) -> None:
        self.close()

    @cached_property
    def vocabulary(self) -> Vocabulary:
        """Slow to read, and a dry run does without."""
        return Vocabulary(self.handle)

    def metadata(self, key: str) -> str:
        """Empty if the file lacks the key."""
        value = ctypes.create_string_buffer(512)
        with self.handle.borrowed() as pointer:
            api.llama_model_meta_val_str(pointer, key.encode(), value, len(value))
        return value.value.decode(errors="replace")

    def close(self) -> None:
        self.handle.close()

    def _params(self, gpu_layers: int, mode: LoadMode) -> Any:
        params = api.llama_model_default_params()
        params.n_gpu_layers = gpu_layers
        params.load_mode = _LOAD_MODES[mode]
        return params

    def _load_adapter(self, path: Path) -> Any:
        with captured_log() as log:
            adapter = api.llama_adapter_lora_init(self.handle.pointer, os.fsencode(path))
        if not adapter:
            raise AntiphonError(
                "The LoRA adapter {adapter} cannot be used with {name}: {reason}.",
                "Remove it, or choose a GGUF adapter that was made for this model.",
                Fix.LOAD_OPTIONS,
                adapter=path.name,
                name=self.path.name,
                reason=log.first_error.removeprefix("failed to apply lora adapter: "),
            )
        self.log_lines += log.lines
        return adapter


def _load(path: Path, params: Any, watch: Watch) -> tuple[Handle, list[str]]:
    def keep_going(fraction: float, _user_data: object) -> bool:
        # An exception cannot cross C, so cancelling is told by the result.
        if not watch.cancelled.is_set():
            watch.on_progress(Progress(Stage.LOADING, fraction))
        return not watch.cancelled.is_set()

    params.progress_callback = api.llama_progress_callback(keep_going)
    with captured_log() as log:
        pointer = api.llama_model_load_from_file(os.fsencode(path), params)
    if not pointer:
        watch.check()
        raise _load_error(path, log)
    return Handle(pointer, api.llama_model_free), log.lines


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
