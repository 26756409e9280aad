import io
import os
import struct
import subprocess
import sys
import zipfile
from contextlib import closing, suppress
from pathlib import Path

import gguf
import numpy as np
import pytest
import safetensors.numpy
from hypothesis import given, settings
from hypothesis import strategies as st

from antiphon.core.errors import AntiphonError, Fix
from antiphon.library.gguf_layout import BLOCKS
from antiphon.library.header import check_chat_model


def write(path, architecture="llama", keys=None, tensors=3, **options):
    with closing(gguf.GGUFWriter(path, architecture, **options)) as writer:
        writer.add_token_list(["a", "bc"])
        writer.add_token_scores([0.5, 1.0])
        for key, value in (keys or {}).items():
            writer.add_key_value(key, value, gguf.GGUFValueType.get_type(value))
        for number in range(tensors):
            writer.add_tensor(f"t{number}", np.ones((2, 8), np.float32))
        writer.write_header_to_file()
        writer.write_kv_data_to_file()
        writer.write_tensors_to_file()
    return path


def refusal(path):
    with pytest.raises(AntiphonError) as caught:
        check_chat_model(path)
    assert caught.value.problem.remedy
    assert caught.value.problem.fix == Fix.CHOOSE_MODEL
    return str(caught.value)


def zipped():
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        archive.writestr("model.gguf", "GGUF")
    return buffer.getvalue()


def start(version=3, tensors=0, keys=0):
    return b"GGUF" + struct.pack("<IQQ", version, tensors, keys)


@pytest.fixture
def path(tmp_path):
    return tmp_path / "Модель {1}.GGUF"


def test_the_real_model_is_described(model_q8):
    header = check_chat_model(model_q8)
    assert (header.name, header.architecture) == ("SmolLM2-135M-Instruct", "llama")
    assert (header.trained_tokens, header.size_bytes) == (8192, model_q8.stat().st_size)
    assert header.metadata["llama.rope.freq_base"] == 100_000
    assert header.metadata["tokenizer.ggml.add_bos_token"] is False
    assert "tokenizer.ggml.tokens" not in header.metadata


def test_one_missing_byte_of_the_real_model_is_noticed(model_q8, path):
    size = model_q8.stat().st_size
    with model_q8.open("rb") as whole:
        path.write_bytes(whole.read(4_000_000))
    os.truncate(path, size - 1)
    assert f"has {size - 1:,} of its {size:,} bytes" in refusal(path)


def test_a_file_cut_anywhere_is_called_truncated(path):
    for size in reversed(range(1, write(path).stat().st_size)):
        os.truncate(path, size)
        assert "truncated" in refusal(path)


def test_a_model_without_a_name_takes_its_files(path):
    assert check_chat_model(write(path, keys={"llama.pooling_type": 0})).name == "Модель {1}"


def test_missing_files_and_folders(path):
    assert "no file at" in refusal(path)
    assert "is a folder" in refusal(path.parent)


def test_an_unreadable_file(path, monkeypatch):
    def denied(*_arguments):  # Permissions do not stop an administrator.
        raise PermissionError(13, "Permission denied")

    write(path)
    monkeypatch.setattr(Path, "open", denied)
    assert "cannot be read: Permission denied" in refusal(path)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "is empty"),
        (bytes(4096), "not a GGUF model"),
        (b"version https://lfs.example/spec/v1\r\noid sha256:00\r\nsize 5\r\n", "Git LFS"),
        (safetensors.numpy.save({"a": np.ones(2)}), "safetensors"),
        (zipped(), "zip"),
        (b"\xef\xbb\xbf\n<!DOCTYPE html><title>Sign in</title>", "web page"),
        (b"tjgg\x03\0\0\0", "old GGML"),
        (start(version=1), "version 1,"),
        (start(version=4), "version 4,"),
        (start(tensors=2**63), "damaged"),
        (start(keys=2**40), "damaged"),
        (start(keys=1) + struct.pack("<Q", 2**62), "damaged"),
        (start(keys=1) + struct.pack("<QcI", 1, b"k", 99), "damaged"),
        (start(keys=1) + struct.pack("<QcIIQ", 1, b"k", 9, 8, 2**50), "damaged"),
        (start(keys=1) + struct.pack("<QcIIQQ", 1, b"k", 9, 8, 2, 2**64 - 1), "truncated"),
        (start(), "holds no model"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_other_content_is_named(path, content, message):
    path.write_bytes(content)
    assert message in refusal(path)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"endianess": gguf.GGUFEndian.BIG}, "big-endian"),
        ({"keys": {"general.alignment": 0}}, "damaged"),
        ({"architecture": "nomic-bert"}, "embedding model"),
        ({"architecture": "qwen3", "keys": {"qwen3.pooling_type": 3}}, "embedding model"),
        ({"architecture": "clip"}, "projector"),
        ({"keys": {"general.type": "adapter"}}, "LoRA"),
        ({"tensors": 0}, "holds no model"),
    ],
)
def test_a_gguf_that_cannot_chat_is_named(path, options, message):
    assert message in refusal(write(path, **options))


def test_a_split_model_needs_its_first_part_and_all_the_others(tmp_path):
    write(tmp_path / "m.gguf", tensors=2, split_max_tensors=1, small_first_shard=True)
    first, second, third = parts = sorted(tmp_path.glob("m-*"))
    assert check_chat_model(first).size_bytes == sum(part.stat().st_size for part in parts)
    assert f"Choose the first part, {first.name}" in refusal(second)
    os.truncate(third, third.stat().st_size - 1)
    assert f"{third.name} is truncated" in refusal(first)
    second.unlink()
    assert f"Download {second.name}" in refusal(first)
    assert "renamed" in refusal(first.rename(tmp_path / "m.gguf"))


@settings(max_examples=300)
@given(st.dictionaries(st.integers(4, 380), st.integers(0, 255), min_size=1, max_size=4))
def test_damage_gives_a_header_or_a_refusal(path, damage):
    content = bytearray(write(path).read_bytes())
    for position, byte in damage.items():
        content[position] = byte
    path.write_bytes(content)
    with suppress(AntiphonError):
        assert check_chat_model(path).size_bytes == len(content)


def test_block_sizes_are_ggmls():
    known = {int(kind): size for kind, size in gguf.GGML_QUANT_SIZES.items()}
    del known[gguf.GGMLQuantizationType.Q8_1]  # It exists only in memory.
    assert known.items() <= BLOCKS.items()


def test_checking_and_listing_starters_import_nothing_heavy():
    program = (
        "import sys, antiphon.cli.models, antiphon.library.header, antiphon.library.starters;"
        "print({'numpy', 'llama_cpp', 'gguf', 'httpx2', 'pydantic'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True).strip() == "set()"
