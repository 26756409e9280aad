"""The settings, in a JSON file that people may edit."""

import json
import math
import time
from operator import attrgetter
from pathlib import Path

from antiphon.core.errors import Problem
from antiphon.core.folders import Folders
from antiphon.core.settings import Settings
from antiphon.storage.codec import from_plain, to_json
from antiphon.storage.user_files import writing

_ABOVE_ZERO = (
    "text_zoom",
    "wait_timeout_s",
    "run_timeout_s",
    "unload_idle_minutes",
    "api.timeout_s",
)


def load_settings(folders: Folders) -> tuple[Settings, Problem | None]:
    """Falls back to the defaults, and then says why."""
    path = _path(folders)
    try:
        return _checked(from_plain(json.loads(path.read_bytes()), Settings)), None
    except FileNotFoundError:
        return Settings(), None
    except (OSError, ValueError, RecursionError) as error:
        return Settings(), Problem(
            "The settings could not be read ({reason}), so the defaults are in use.",
            "The file is kept as {path}.",
            values={"reason": str(error), "path": str(_keep_aside(path))},
        )


def save_settings(folders: Folders, settings: Settings) -> None:
    with writing(_path(folders)) as partial:
        partial.write_text(to_json(settings, indent=2) + "\n", "utf-8")


def _path(folders: Folders) -> Path:
    return folders.data / "settings.json"


def _checked(settings: Settings) -> Settings:
    for name in _ABOVE_ZERO:
        value = attrgetter(name)(settings)
        if value is not None and not 0 < value < math.inf:
            raise ValueError(f"{name} must be above 0")
    if settings.disk_cache_mb < 0:
        raise ValueError("disk_cache_mb must be 0 or more")
    return settings


def _keep_aside(path: Path) -> Path:
    try:
        return path.rename(path.with_stem(f"{path.stem}.damaged-{time.time_ns()}"))
    except OSError:
        # In a folder that cannot be changed, nothing will overwrite it either.
        return path
