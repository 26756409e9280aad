"""Where the app keeps its files, and where its own resources are."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from platformdirs import PlatformDirs

from antiphon.core.errors import AntiphonError

_PACKAGE = Path(__file__).resolve().parent.parent


@dataclass(frozen=True, slots=True)
class Folders:
    data: Path
    cache: Path
    logs: Path

    @classmethod
    def under(cls, home: Path) -> Self:
        return cls(home / "data", home / "cache", home / "logs")

    @classmethod
    def for_user(cls) -> Self:
        if home := os.environ.get("ANTIPHON_HOME"):
            return cls.under(Path(home).expanduser().resolve())
        system = PlatformDirs("Antiphon", appauthor=False)
        return cls(system.user_data_path, system.user_cache_path, system.user_log_path)

    @property
    def database(self) -> Path:
        return self.data / "chats.sqlite"

    @property
    def backups(self) -> Path:
        return self.data / "backups"

    @property
    def models(self) -> Path:
        return self.data / "models"

    @property
    def kv_cache(self) -> Path:
        return self.cache / "kv"

    @property
    def log_file(self) -> Path:
        return self.logs / "antiphon.log"

    def create(self) -> Self:
        try:
            for folder in (self.data, self.cache, self.logs, self.models, self.kv_cache):
                folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        except OSError as error:
            raise AntiphonError(
                "The folder {path} cannot be made: {reason}.",
                "Set ANTIPHON_HOME to a folder that you may write in.",
                path=str(error.filename),
                reason=str(error.strerror),
            ) from error
        return self


def resource(name: str) -> Path:
    """Wheels and bundles carry resources/ inside the package; a checkout has it at the top."""
    packaged = _PACKAGE / "resources"
    return (packaged if packaged.is_dir() else _PACKAGE.parent.parent / "resources") / name
