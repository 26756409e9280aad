"""The models that the first screen offers in one click."""

import tomllib
from dataclasses import dataclass
from pathlib import Path

from antiphon.core.folders import resource
from antiphon.core.progress import Watch
from antiphon.library.importer import file_name, import_model


@dataclass(frozen=True, slots=True)
class Starter:
    repository: str
    quant: str
    download_bytes: int
    size_bytes: int
    license: str

    @property
    def name(self) -> str:
        return self.repository.rpartition("/")[2]

    def path(self, models: Path) -> Path:
        return models / file_name(self.name, self.quant)

    def fetch(self, models: Path, watch: Watch) -> Path:
        """Downloads and converts the model, unless that was done before."""
        path = self.path(models)
        return path if path.exists() else import_model(self.repository, self.quant, models, watch)


def starters() -> tuple[Starter, ...]:
    """The one to offer first comes first."""
    listed = tomllib.loads(resource("starters.toml").read_text(encoding="utf-8"))
    return tuple(Starter(**entry) for entry in listed["starter"])
