"""Quantizing with llama.cpp. It cannot be cancelled, so callers run it in a child process."""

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

_BUFFER_BYTES = 512 * 2**20


def quantize(source: Path, target: Path, quant: str) -> None:
    from antiphon.llama.binding import api, captured_log

    settings = api.llama_model_quantize_default_params()
    settings.ftype = getattr(api, f"LLAMA_FTYPE_MOSTLY_{quant}")
    settings.allow_requantize = True
    settings.max_buf_size = _BUFFER_BYTES
    with captured_log() as log:
        failed = api.llama_model_quantize(os.fsencode(source), os.fsencode(target), settings)
    if failed:
        raise AntiphonError(
            "llama.cpp could not quantize the model to {quant}: {reason}",
            "Check that the disk has room, or choose another type.",
            quant=quant,
            reason=log.first_error,
        )
