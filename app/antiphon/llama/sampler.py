"""One request's sampler chain, with its grammar beside it."""

import ctypes
from collections.abc import Iterator
from contextlib import ExitStack
from typing import Any

import numpy as np
from numpy.typing import NDArray

from antiphon.core.errors import AntiphonError, Fix
from antiphon.core.request import Prompt
from antiphon.core.sampling import Sampling, check_sampling
from antiphon.llama.binding import api
from antiphon.llama.handle import Handle
from antiphon.llama.model import Model
from antiphon.llama.shortlist import shortlist, shortlist_size
from antiphon.llama.vocabulary import Vocabulary

_DRY_WINDOW = 2048
_DRY_BREAKERS = (b"\n", b":", b'"', b"*")
_CANDIDATE = np.dtype([("id", np.int32), ("logit", np.float32), ("p", np.float32)])


class Sampler:
    """`sampling` must be complete: merged over the model's defaults, and with a seed."""

    def __init__(self, model: Model, sampling: Sampling, prompt: Prompt) -> None:
        check_sampling(sampling)
        self._shortlist_size = shortlist_size(sampling, len(model.vocabulary.suppressed_tokens))
        self._grammar: Handle | None = None
        with ExitStack() as owned:
            owned.enter_context(model.handle.borrowed())
            chain = api.llama_sampler_chain_init(api.llama_sampler_chain_default_params())
            self._chain = owned.enter_context(Handle(_made(chain), api.llama_sampler_free))
            for stage in _stages(model.vocabulary, sampling):
                api.llama_sampler_chain_add(chain, _made(stage))  # The chain now owns it.
            for token in prompt.text_tokens[-_history_length(sampling) :]:
                api.llama_sampler_accept(chain, token)
            if prompt.grammar:
                self._grammar = owned.enter_context(_grammar(model.vocabulary, prompt.grammar))
                self._resume_grammar(self._grammar.pointer, prompt.reply_tokens)
            self._owned = owned.pop_all()

    def close(self) -> None:
        self._owned.close()

    def sample(self, logits: NDArray[np.float32]) -> int:
        chain = self._chain.pointer
        likely = shortlist(logits, self._shortlist_size)
        token = _choose(chain, _candidates(likely, logits[likely]))
        if self._grammar:
            grammar = self._grammar.pointer
            # Testing the whole vocabulary is slow, so that waits for an illegal free choice.
            if not _allows(grammar, token):
                token = _choose(chain, _legal(grammar, _candidates(np.arange(len(logits)), logits)))
            # Accepting an illegal token would abort the process.
            if not _allows(grammar, token):
                raise _dead_end()
            api.llama_sampler_accept(grammar, token)
        api.llama_sampler_accept(chain, token)
        return token

    def _resume_grammar(self, grammar: Any, reply_tokens: tuple[int, ...]) -> None:
        for token in reply_tokens:
            if not _allows(grammar, token):
                raise AntiphonError(
                    "The reply so far does not follow this tab's grammar or schema.",
                    "Regenerate it instead.",
                    Fix.EDIT_SAMPLING,
                )
            api.llama_sampler_accept(grammar, token)


def _stages(vocabulary: Vocabulary, sampling: Sampling) -> Iterator[Any]:
    """In llama.cpp's usual order, and always ending with one that selects."""
    if banned := vocabulary.suppressed_tokens:
        biases = (api.llama_logit_bias * len(banned))(*((token, -np.inf) for token in banned))
        yield api.llama_sampler_init_logit_bias(vocabulary.size, len(banned), biases)
    if _penalizes(sampling):
        yield api.llama_sampler_init_penalties(
            vocabulary.size,
            sampling.penalty_window,
            sampling.repeat_penalty,
            sampling.frequency_penalty,
            sampling.presence_penalty,
        )
    if sampling.dry_multiplier:
        yield api.llama_sampler_init_dry(
            vocabulary.pointer,
            sampling.dry_multiplier,
            sampling.dry_base,
            sampling.dry_allowed_length,
            _DRY_WINDOW,
            (ctypes.c_char_p * len(_DRY_BREAKERS))(*_DRY_BREAKERS),
            len(_DRY_BREAKERS),
        )
    if not sampling.temperature:
        yield api.llama_sampler_init_greedy()
        return
    yield api.llama_sampler_init_top_k(sampling.top_k)
    yield api.llama_sampler_init_top_p(sampling.top_p, 1)
    yield api.llama_sampler_init_min_p(sampling.min_p, 1)
    # Below this, logits divided by it can overflow; the choice is greedy either way.
    yield api.llama_sampler_init_temp(max(sampling.temperature, 1e-4))
    yield api.llama_sampler_init_dist(sampling.seed)


def _penalizes(sampling: Sampling) -> bool:
    return bool(
        sampling.repeat_penalty != 1 or sampling.frequency_penalty or sampling.presence_penalty
    )


def _history_length(sampling: Sampling) -> int:
    penalties = sampling.penalty_window if _penalizes(sampling) else None
    return max(penalties or 1, _DRY_WINDOW if sampling.dry_multiplier else 1)


def _made(sampler: Any) -> Any:
    if not sampler:
        raise MemoryError("llama.cpp could not create a sampler")
    return sampler


def _grammar(vocabulary: Vocabulary, source: str) -> Handle:
    text = source.encode(errors="replace")
    grammar = api.llama_sampler_init_grammar(vocabulary.pointer, text, b"root")
    if not grammar:
        raise AntiphonError(
            "The grammar is not valid GBNF.",
            "It needs a rule named root, every rule defined, and no left recursion.",
            Fix.EDIT_SAMPLING,
        )
    return Handle(grammar, api.llama_sampler_free)


def _candidates(tokens: Any, logits: Any) -> Any:
    candidates = np.zeros(len(tokens), _CANDIDATE)
    candidates["id"], candidates["logit"] = tokens, logits
    return candidates


def _apply(sampler: Any, candidates: Any) -> Any:
    data = candidates.ctypes.data_as(api.llama_token_data_p)
    array = api.llama_token_data_array(data=data, size=len(candidates), selected=-1, sorted=False)
    api.llama_sampler_apply(sampler, ctypes.byref(array))
    return array


def _choose(chain: Any, candidates: Any) -> int:
    if not len(candidates):
        raise _dead_end()
    array = _apply(chain, candidates)
    return int(array.data[array.selected].id)


def _legal(grammar: Any, candidates: Any) -> Any:
    _apply(grammar, candidates)
    return candidates[candidates["logit"] > -np.inf]


def _allows(grammar: Any, token: int) -> bool:
    return len(_legal(grammar, _candidates([token], [0.0]))) == 1


def _dead_end() -> AntiphonError:
    return AntiphonError(
        "The grammar allows no token of this model at this point.",
        "Change the grammar or schema.",
        Fix.EDIT_SAMPLING,
    )
