"""The key that programs must show."""

import os
import secrets
from pathlib import Path

from antiphon.core.folders import Folders
from antiphon.storage.user_files import reading, writing

KEY_VARIABLE = "ANTIPHON_API_KEY"


def key_from_environment() -> str:
    return os.environ.get(KEY_VARIABLE, "").strip()


def key_file(folders: Folders) -> Path:
    """Apart from the settings, which people share when they ask for help."""
    return folders.data / "api-key"


def current_key(folders: Folders) -> str:
    return key_from_environment() or _saved_key(key_file(folders)) or new_key(folders)


def new_key(folders: Folders) -> str:
    key = f"sk-{secrets.token_hex(24)}"
    with writing(key_file(folders)) as partial:
        partial.write_text(key + "\n", "utf-8")
    return key


def _saved_key(path: Path) -> str:
    with reading(path):
        return path.read_text("utf-8-sig", "replace").strip() if path.exists() else ""
