from pathlib import Path

import pytest

from antiphon.core.model_names import short_name


@pytest.mark.parametrize(
    ("path", "name"),
    [
        ("models/Qwen3-0.6B-Q8_0.gguf", "Qwen3-0.6B-Q8_0"),
        ("llamacpp/models/gemma-3-4b/model.gguf", "gemma-3-4b"),
        ("blobs/sha256-" + "3f8eb4da" * 8, "Ollama 3f8eb4da"),
    ],
)
def test_a_name_tells_models_apart_and_is_short(path, name):
    assert short_name(Path(path)) == name
