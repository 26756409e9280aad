"""A sequence's KV as a file: header, tokens, a table of parts, the parts, and a checksum."""

import os
import struct
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

import xxhash

from antiphon.core.buffers import blank_buffer
from antiphon.core.files import replacing
from antiphon.engine.tokens import packed, unpacked

_MAGIC = b"ANTIKV01"
_HEADER = struct.Struct("<8sII")  # Magic, number of tokens, number of parts.
_PART = struct.Struct("<IQ")  # Position, bytes. The first part is the whole state.
_TOKEN_BYTES = 8
_CHECKSUM_BYTES = 16


class DamagedFile(Exception):
    pass


@dataclass(frozen=True, slots=True)
class Outline:
    """What a file offers, known without reading its bulk."""

    tokens: list[int]
    checkpoint_positions: tuple[int, ...]


@dataclass(frozen=True, slots=True)
class SavedSequence:
    tokens: list[int]
    state: memoryview
    checkpoints: dict[int, memoryview]

    @property
    def outline(self) -> Outline:
        return Outline(self.tokens, tuple(self.checkpoints))

    @property
    def size_bytes(self) -> int:
        return len(self.state) + sum(map(len, self.checkpoints.values()))


def write(path: Path, saved: SavedSequence, fingerprint: str) -> None:
    parts = [(len(saved.tokens), saved.state), *saved.checkpoints.items()]
    chunks: list[bytes | memoryview] = [
        _HEADER.pack(_MAGIC, len(saved.tokens), len(parts)),
        packed(saved.tokens),
        *(_PART.pack(position, len(state)) for position, state in parts),
        *(state for _, state in parts),
    ]
    with replacing(path) as partial, partial.open("wb") as file:
        file.writelines([*chunks, _checksum(fingerprint, chunks)])


def read_outline(path: Path) -> Outline:
    with path.open("rb") as file:
        _, tokens, parts = _read_head(file)
    return Outline(tokens, tuple(position for position, _ in parts[1:]))


def read(path: Path, fingerprint: str) -> SavedSequence:
    """llama.cpp checks neither whose state it is given nor that it is whole, so this must."""
    with path.open("rb") as file:
        head, tokens, parts = _read_head(file)
        states = [blank_buffer(size) for _, size in parts]
        for state in states:
            file.readinto(state)
        if file.read() != _checksum(fingerprint, [head, *states]):
            raise DamagedFile
    positions = [position for position, _ in parts]
    return SavedSequence(tokens, states[0], dict(zip(positions[1:], states[1:], strict=True)))


def _read_head(file: BinaryIO) -> tuple[bytes, list[int], list[tuple[int, int]]]:
    file_bytes = os.fstat(file.fileno()).st_size
    header = file.read(_HEADER.size).ljust(_HEADER.size)
    magic, token_count, part_count = _HEADER.unpack(header)
    head_bytes = _HEADER.size + token_count * _TOKEN_BYTES + part_count * _PART.size
    if magic != _MAGIC or not token_count or not part_count or head_bytes > file_bytes:
        raise DamagedFile
    tokens, table = file.read(token_count * _TOKEN_BYTES), file.read(part_count * _PART.size)
    parts = list(_PART.iter_unpack(table))
    if head_bytes + sum(size for _, size in parts) + _CHECKSUM_BYTES != file_bytes:
        raise DamagedFile
    return header + tokens + table, unpacked(tokens), parts


def _checksum(fingerprint: str, chunks: list[bytes | memoryview]) -> bytes:
    checksum = xxhash.xxh3_128(fingerprint.encode())
    for chunk in chunks:
        checksum.update(chunk)
    return checksum.digest()
