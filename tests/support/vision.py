"""Fixtures that give a vision model as its two paths: the model's and its projector's."""

from functools import cache

import pytest
from gguf import TokenType

from antiphon.engine.builtin_templates import builtin_templates
from antiphon.library.pairing import projector_for
from tests.support import tiny_projectors, tiny_weights
from tests.support.models import imported_model

PROJECTORS = {
    "llama": "idefics3",
    "lfm2": "idefics3",
    "gemma3": "gemma3",
    "qwen2vl": "qwen2vl_merger",
    "qwen35": "qwen2vl_merger",
}
_MARKS = ["<fake_token_around_image>", "<global-img>", "\n\n"]


@pytest.fixture(scope="session")
def smolvlm():
    model = imported_model("Q8_0", "HuggingFaceTB/SmolVLM-256M-Instruct")
    return model, projector_for(model)


@pytest.fixture(scope="session")
def tiny_vision(tmp_path_factory):
    """Takes a key of PROJECTORS. The two files lie together, so the library pairs them."""

    @cache
    def make(architecture):
        folder = tmp_path_factory.mktemp(architecture)
        model, projector = folder / "seer.gguf", folder / "mmproj-seer.gguf"
        tiny_weights.write(model, architecture, _tokenizer(), {"general.name": "Seer"}, seed=0)
        return model, tiny_projectors.write(projector, PROJECTORS[architecture], tiny_weights.WIDTH)

    return make


def _tokenizer():
    tokenizer = tiny_weights.sentencepiece(builtin_templates()["ChatML"])
    tokenizer["tokenizer.ggml.tokens"] += _MARKS
    tokenizer["tokenizer.ggml.token_type"] += [int(TokenType.USER_DEFINED)] * len(_MARKS)
    tokenizer["tokenizer.ggml.scores"] += [0.0] * len(_MARKS)
    return tokenizer
