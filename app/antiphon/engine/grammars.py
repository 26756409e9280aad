"""The grammar that a tab's settings ask for."""

from dataclasses import replace
from functools import lru_cache

from antiphon.core.child import ChildDied, ChildProcess
from antiphon.core.errors import AntiphonError, Fix
from antiphon.core.request import Prompt
from antiphon.core.sampling import Sampling
from antiphon.llama.model import Model
from antiphon.llama.sampler import Sampler
from antiphon.llama.schema import schema_to_grammar

SCHEMA_TIMEOUT_S = 10.0


def grammar_for(sampling: Sampling) -> str:
    schema, grammar = sampling.json_schema.strip(), sampling.grammar.strip()
    if schema and grammar:
        raise AntiphonError(
            "Both a JSON schema and a grammar are set.", "Clear one of them.", Fix.EDIT_SAMPLING
        )
    return _from_schema(schema) if schema else grammar


def check_sampler(model: Model, sampling: Sampling, prompt: Prompt) -> None:
    """Makes one, so that bad settings or a bad grammar are refused before they are submitted."""
    Sampler(model, replace(sampling, seed=sampling.seed or 0), prompt).close()


@lru_cache(maxsize=32)
def _from_schema(schema: str) -> str:
    try:
        with ChildProcess() as child:
            return child.call(schema_to_grammar, schema, timeout_s=SCHEMA_TIMEOUT_S)
    except (TimeoutError, ChildDied):
        raise AntiphonError(
            "The JSON schema is too large to turn into a grammar.",
            "Lower its length and item limits.",
            Fix.EDIT_SAMPLING,
        ) from None
