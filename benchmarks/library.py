"""How long the first listing of 200 models takes, each with the header of an 8B model.

    python -m benchmarks.library

The weights are holes in sparse files. Where the system allows it, the last run has the headers
dropped from the page cache, and so reads them from the disk.
"""

import os
import random
import struct
import tempfile
import time
from pathlib import Path

from antiphon.core.folders import Folders
from antiphon.library.header import check_chat_model
from antiphon.library.listing import list_folder

MODELS = 200
# As in Qwen3 8B.
TOKENS, MERGES, TENSORS = 151_936, 151_387, 399
TENSOR_SHAPE = (4096, 1024)
STRING, ARRAY, INT32, F16 = 8, 9, 5, 1


def text(value: str) -> bytes:
    return struct.pack("<Q", len(value.encode())) + value.encode()


def words(count: int, longest: int) -> bytes:
    chance = random.Random(count)
    made = (chance.choices("Ġetaoinshrdlugmkz", k=chance.randint(2, longest)) for _ in range(count))
    return struct.pack("<IIQ", ARRAY, STRING, count) + b"".join(text("".join(w)) for w in made)


def header() -> bytes:
    pairs = {
        "general.architecture": struct.pack("<I", STRING) + text("qwen3"),
        **{f"qwen3.setting_{n}": struct.pack("<Ii", INT32, n) for n in range(30)},
        "tokenizer.ggml.tokens": words(TOKENS, 15),
        "tokenizer.ggml.token_type": struct.pack("<IIQ", ARRAY, INT32, TOKENS) + bytes(4 * TOKENS),
        "tokenizer.ggml.merges": words(MERGES, 17),
        "tokenizer.ggml.eos_token_id": struct.pack("<Ii", INT32, 2),
        "tokenizer.chat_template": struct.pack("<I", STRING) + text("{{ message }}" * 400),
    }
    tensors = (
        text(f"blk.{n}.attn_q.weight") + struct.pack("<IQQIQ", 2, *TENSOR_SHAPE, F16, 0)
        for n in range(TENSORS)
    )
    start = b"GGUF" + struct.pack("<IQQ", 3, TENSORS, len(pairs))
    return b"".join([start, *(text(key) + value for key, value in pairs.items()), *tensors])


def time_listing(label: str, folder: Path) -> None:
    started = time.perf_counter()
    listed = list_folder(folder, Folders.under(folder))
    took = time.perf_counter() - started
    assert sum(model.header is not None for model in listed) == MODELS
    print(f"{label}: {took:.2f} s")


def main() -> None:
    data = header()
    with tempfile.TemporaryDirectory() as name:
        paths = [Path(name, f"model-{number}.gguf") for number in range(MODELS)]
        for path in paths:
            with path.open("wb") as file:
                file.write(data)
                file.truncate(len(data) + 32 + 2 * TENSOR_SHAPE[0] * TENSOR_SHAPE[1])
                os.fsync(file.fileno())
        print(f"{MODELS} headers of {len(data) / 1e6:.1f} MB")
        time_listing("first listing", Path(name))
        started = time.perf_counter()
        check_chat_model(paths[0])
        print(f"one full check, as before loading: {(time.perf_counter() - started) * 1e3:.0f} ms")
        if hasattr(os, "posix_fadvise"):
            for path in paths:
                with path.open("rb") as file:
                    os.posix_fadvise(file.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)
            time_listing("from the disk", Path(name))


if __name__ == "__main__":
    main()
