"""JSON schemas as GBNF grammars."""

from antiphon.core.errors import AntiphonError, Fix


def schema_to_grammar(schema: str) -> str:
    """A repetition count makes this take any time at all, so callers run it in a child."""
    from llama_cpp.llama_grammar import json_schema_to_gbnf

    try:
        return str(json_schema_to_gbnf(schema))
    except Exception as error:  # The converter reports bad input by assertion and by accident.
        raise AntiphonError(
            "The JSON schema cannot be used: {reason}.",
            "Correct it, or clear it.",
            Fix.EDIT_SAMPLING,
            reason=str(error)[:200] or type(error).__name__,
        ) from None
