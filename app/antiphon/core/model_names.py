"""What to call a model, knowing only its path."""

from pathlib import Path

_BLOB = "sha256-"


def short_name(model: Path) -> str:
    """Jan calls every file model.gguf, and Ollama names each by its hash."""
    if model.name.startswith(_BLOB):
        return f"Ollama {model.name.removeprefix(_BLOB)[:8]}"
    return model.parent.name if model.stem == "model" and model.parent.name else model.stem
