"""The grammar that a tab's settings ask for."""

import json
from dataclasses import replace

from antiphon.core.errors import AntiphonError, Fix
from antiphon.core.request import Prompt
from antiphon.core.sampling import Sampling
from antiphon.engine.grammar.rules import UNSOUND, SchemaRules
from antiphon.llama.model import Model
from antiphon.llama.sampler import Sampler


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


def _from_schema(schema: str) -> str:
    try:
        rules = SchemaRules("answer", json.loads(schema))
        return "\n".join([f"root ::= {rules.answer()}", *rules.lines])
    except UNSOUND as error:
        raise AntiphonError(
            "The JSON schema cannot be used: {reason}.",
            "Correct it, or clear it.",
            Fix.EDIT_SAMPLING,
            reason=str(error)[:200],
        ) from None
