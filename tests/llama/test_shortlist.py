from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from antiphon.core.progress import Watch
from antiphon.core.request import Prompt
from antiphon.core.sampling import USUAL_SAMPLING
from antiphon.llama import sampler
from antiphon.llama.model import Model
from antiphon.llama.shortlist import shortlist


@pytest.mark.parametrize("size", [1, 2, 40, 256, 300])
def test_it_holds_the_likeliest_tokens_of_a_large_vocabulary(size):
    logits = np.random.default_rng(size).normal(size=151_936).astype(np.float32)
    logits[-1] = 9
    tokens = shortlist(logits, size)
    assert set(np.argsort(logits)[-size:]) <= set(tokens)
    assert len(tokens) < 2 * size or size == 300


@pytest.mark.parametrize(
    "settings",
    [
        {},
        {"temperature": 0.0},
        {"temperature": 0.0, "repeat_penalty": 3.0},
        {"top_k": 3, "frequency_penalty": 2.0, "penalty_window": 20},
        {"top_k": 3, "presence_penalty": -2.0},
    ],
)
def test_a_chain_chooses_from_it_as_from_the_whole_vocabulary(tiny_model, monkeypatch, settings):
    sampling = replace(USUAL_SAMPLING, seed=3, **settings)
    random = np.random.default_rng(0)
    rows = (random.normal(size=49_152) + random.normal(size=(80, 49_152)) / 3).astype(np.float32)

    def choices(model):
        chain = sampler.Sampler(model, sampling, Prompt(Path(), "", (5, 6)))
        chosen = [chain.sample(row) for row in rows]
        chain.close()
        return chosen

    with Model(tiny_model("llama"), 0, Watch()) as model:
        shortlisted = choices(model)
        monkeypatch.setattr(sampler, "shortlist_size", lambda *_: None)
        assert shortlisted == choices(model)
