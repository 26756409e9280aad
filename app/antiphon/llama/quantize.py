"""Quantizing with llama.cpp. It cannot be cancelled, so callers run it in a child process."""

import ctypes
import os
from pathlib import Path

from antiphon.core.errors import AntiphonError

# The types that need no importance matrix, with the bits that each spends on a weight.
BITS_PER_WEIGHT = {
    "Q8_0": 8.5,
    "Q6_K": 6.6,
    "Q5_K_M": 5.7,
    "Q5_K_S": 5.6,
    "Q5_0": 5.6,
    "Q4_K_M": 4.9,
    "Q4_K_S": 4.7,
    "Q4_0": 4.7,
    "IQ4_XS": 4.5,
    "Q3_K_M": 4.0,
    "Q2_K": 3.2,
}

_ERROR_LEVEL = 4
_BUFFER_BYTES = 512 * 2**20


def quantize(source: Path, target: Path, quant: str) -> None:
    import llama_cpp

    errors: list[bytes] = []

    def keep_errors(level: int, text: bytes, _user_data: object) -> None:
        if level == _ERROR_LEVEL:
            errors.append(text)

    settings = llama_cpp.llama_model_quantize_default_params()
    settings.ftype = getattr(llama_cpp, f"LLAMA_FTYPE_MOSTLY_{quant}")
    settings.max_buf_size = _BUFFER_BYTES
    callback = llama_cpp.llama_log_callback(keep_errors)
    llama_cpp.llama_log_set(callback, ctypes.c_void_p())
    try:
        failed = llama_cpp.llama_model_quantize(
            os.fsencode(source), os.fsencode(target), ctypes.byref(settings)
        )
    finally:
        llama_cpp.llama_log_set(llama_cpp.llama_log_callback(), ctypes.c_void_p())
    if failed:
        raise AntiphonError(
            "llama.cpp could not quantize the model to {quant}: {reason}",
            "Check that the disk has room, or import it as F16.",
            quant=quant,
            reason=b"".join(errors).decode(errors="replace").strip(),
        )
