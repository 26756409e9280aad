"""What the hub says of repositories and their files."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Listing:
    """One result of a search."""

    id: str
    downloads: int = 0
    likes: int = 0


@dataclass(frozen=True, slots=True)
class RemoteFile:
    # Safe to join to a folder on any system.
    path: str
    size_bytes: int
    # SHA-256; for a small file that is kept in Git itself, its SHA-1 as a blob.
    checksum: str

    @property
    def name(self) -> str:
        return self.path.rpartition("/")[2]


@dataclass(frozen=True, slots=True)
class Repository:
    name: str
    # Pinned, so that a push during the download cannot mix two versions.
    commit: str
    files: tuple[RemoteFile, ...]
    license: str = ""
    is_gated: bool = False
    architecture: str = ""
    parameters: int = 0
    trained_tokens: int = 0
