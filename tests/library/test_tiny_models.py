from contextlib import closing

import llama_cpp
import numpy as np
import pytest


def last_logits(model, tokens):
    model.reset()
    model.eval(tokens)
    logits = llama_cpp.llama_get_logits_ith(model.ctx, -1)
    return np.ctypeslib.as_array(logits, (model.n_vocab(),)).copy()


@pytest.mark.parametrize("kind", ["llama", "gemma3", "lfm2", "mamba", "gpt-4o", "spm"])
def test_one_distant_token_shows_in_the_logits(tiny_model, kind):
    """Tests of rewinding would pass on anything if it did not."""
    tokens = list(range(30, 330))
    changed = [*tokens[:50], 29, *tokens[51:]]
    options = {"n_threads": 1, "n_threads_batch": 1, "verbose": False}
    with closing(llama_cpp.Llama(str(tiny_model(kind)), **options)) as model:
        logits = last_logits(model, tokens)
        assert np.array_equal(last_logits(model, tokens), logits)
        assert np.abs(last_logits(model, changed) - logits).max() > 0.02
