"""Ollama keeps nameless blobs, and a manifest for each model and tag."""

import re
import sqlite3
import sys
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

from platformdirs import user_data_path

from antiphon.library.places.app_files import as_object, as_paths, json_object
from antiphon.library.places.found import Found, Source, files_in, from_environment

SERVICE_STORE = Path("/usr/share/ollama/.ollama/models")

_DIGEST = re.compile(r"sha256[:-]([0-9a-f]{64})")
_DEFAULTS = ("registry.ollama.ai", "library")


def ollama_models() -> Iterator[Found]:
    stores = [*from_environment("OLLAMA_MODELS"), *_chosen_in_app(), Path.home() / ".ollama/models"]
    if sys.platform == "linux":
        stores.append(SERVICE_STORE)
    for store in stores:
        yield from _models_in(store)


def projector_of_blob(blob: Path) -> Path | None:
    models = _models_in(blob.parent.parent)
    return next((each.projector for each in models if each.path == blob and each.projector), None)


def _chosen_in_app() -> list[Path]:
    database = user_data_path("Ollama", appauthor=False) / "db.sqlite"
    try:
        address = f"{database.as_uri()}?mode=ro"
        with closing(sqlite3.connect(address, timeout=0.1, uri=True)) as settings:
            return as_paths(*(row[0] for row in settings.execute("SELECT models FROM settings")))
    except sqlite3.Error:
        return []


def _models_in(store: Path) -> Iterator[Found]:
    for manifest in files_in(store / "manifests"):
        *names, tag = manifest.relative_to(store / "manifests").parts
        for default in _DEFAULTS:
            names = names[1:] if names[:1] == [default] else names
        blobs = dict(_blobs(store, json_object(manifest).get("layers")))
        if model := blobs.get("model"):
            yield Found(model, f"{'/'.join(names)}:{tag}", Source.OLLAMA, blobs.get("projector"))


def _blobs(store: Path, layers: object) -> Iterator[tuple[str, Path]]:
    for layer in map(as_object, layers if isinstance(layers, list) else ()):
        if digest := _DIGEST.fullmatch(str(layer.get("digest"))):
            kind = str(layer.get("mediaType")).removeprefix("application/vnd.ollama.image.")
            yield kind, store / "blobs" / f"sha256-{digest[1]}"
