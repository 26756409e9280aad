"""GBNF grammars from JSON schemas, for answers and for tool calls."""
