"""Fixtures that give tests real and tiny models, made once and kept outside the checkout."""

import os
import shutil
import subprocess
import sysconfig
import tempfile
import time
from functools import cache
from pathlib import Path

import platformdirs
import pytest
import xxhash
from filelock import FileLock

from antiphon.core.files import replacing
from antiphon.core.progress import Watch
from antiphon.library import convert
from antiphon.library.convert.vocabulary import vocabulary
from antiphon.library.hub.download import download
from antiphon.library.hub.lookup import look_up
from antiphon.library.hub.reference import Reference
from tests.support import tiny_weights

REPOSITORY = "HuggingFaceTB/SmolLM2-135M-Instruct"
ANTIPHON = shutil.which("antiphon", path=sysconfig.get_path("scripts"))

_CACHE = platformdirs.user_cache_path("antiphon-tests", appauthor=False)
_CONVERTER = sorted(Path(convert.__file__).parent.glob("*.py"))
_VISION_CONVERTER = sorted(Path(convert.__file__).parent.glob("vision/*.py"))
_KEEP_S = 24 * 3600


@pytest.fixture(scope="session")
def model_f16():
    return imported_model("F16")


@pytest.fixture(scope="session")
def model_q8():
    return imported_model("Q8_0")


@pytest.fixture(scope="session")
def tiny_model():
    """Gives the path for a kind: llama, gemma3, lfm2, mamba, gpt-4o or spm. Do not change it."""

    def make(kind):
        sources = [*_CONVERTER, Path(tiny_weights.__file__), Path(__file__)]
        return _cached(f"tiny-{kind}.gguf", sources, lambda path: write_tiny_model(path, kind))

    return make


def imported_model(quant, repository=REPOSITORY):
    """A vision model's projector comes to lie beside it."""

    def run_import(path):
        with tempfile.TemporaryDirectory(dir=_CACHE) as home:
            done = subprocess.run(
                [ANTIPHON, "models", "import", repository, "--quant", quant],
                env={**os.environ, "ANTIPHON_HOME": home},
                capture_output=True,
                text=True,
            )
            assert done.returncode == 0, done.stderr
            made = Path(done.stdout.splitlines()[-1])
            for projector in made.parent.glob("mmproj-*"):
                projector.replace(path.with_name(projector.name))
            made.replace(path)

    sources = _CONVERTER if repository == REPOSITORY else [*_CONVERTER, *_VISION_CONVERTER]
    return _cached(f"{repository.partition('/')[2]}-{quant}.gguf", sources, run_import)


def write_tiny_model(path, kind="llama", *, metadata=None, extra_tokens=(), seed=0):
    """Writes six layers of seeded F32 weights with SmolLM2's vocabulary and chat template.

    `metadata` replaces GGUF keys, and removes those set to None; the tensors keep their shapes.
    `extra_tokens` are (text, gguf.TokenType) pairs that follow the vocabulary, duplicates too.
    """
    tokenizer = dict(smollm2_tokenizer())
    if kind == "gpt-4o":
        tokenizer["tokenizer.ggml.pre"] = kind
    if kind == "spm":
        tokenizer = tiny_weights.sentencepiece(tokenizer["tokenizer.chat_template"])
    for key, more in {
        "tokenizer.ggml.tokens": [text for text, _type in extra_tokens],
        "tokenizer.ggml.token_type": [int(token_type) for _text, token_type in extra_tokens],
        "tokenizer.ggml.scores": [0.0] * len(extra_tokens),
    }.items():
        if key in tokenizer:
            tokenizer[key] = tokenizer[key] + more
    architecture = "llama" if kind in ("gpt-4o", "spm") else kind
    overrides = {"general.name": f"Tiny {kind}", **(metadata or {})}
    tiny_weights.write(path, architecture, tokenizer, overrides, seed)
    return path


@cache
def smollm2_tokenizer():
    return vocabulary(smollm2_tokenizer_folder(), 49152, 1, [2])


def smollm2_tokenizer_folder():
    folder, files = _CACHE / "tokenizer", ["tokenizer.json", "tokenizer_config.json"]
    folder.mkdir(parents=True, exist_ok=True)
    with FileLock(folder / "lock"):
        if not all((folder / file).exists() for file in files):
            repository = look_up(Reference(REPOSITORY), Watch())
            wanted = {file: folder / file.path for file in repository.files if file.path in files}
            download(repository, wanted, folder, Watch())
    return folder


def _cached(name, sources, make):
    """Keyed by the code that makes the file, so that tests never see an older converter's work."""
    digest = xxhash.xxh64_hexdigest(b"".join(source.read_bytes() for source in sources))
    path = _CACHE / f"made-{digest}" / name
    path.parent.mkdir(parents=True, exist_ok=True)
    os.utime(path.parent)
    with FileLock(path.with_suffix(".lock")):
        if not path.exists():
            for folder in _CACHE.glob("made-*"):
                if time.time() - folder.stat().st_mtime > _KEEP_S:
                    shutil.rmtree(folder, ignore_errors=True)
            with replacing(path) as partial:
                make(partial)
    return path
