"""Runs a chat template, which is a stranger's program. Only ever called in a child process."""

import json
import sys
from collections.abc import Mapping
from contextlib import suppress
from datetime import datetime
from functools import lru_cache
from typing import Any, ClassVar, NoReturn

from jinja2 import Template, TemplateError, nodes
from jinja2.ext import Extension, loopcontrols
from jinja2.parser import Parser
from jinja2.sandbox import SandboxedEnvironment

_MEMORY_BYTES = 4 << 30


class TemplateFailed(Exception):
    pass


class _GenerationTag(Extension):
    """Marks the assistant's text for training, and means nothing here."""

    tags: ClassVar[set[str]] = {"generation"}  # type: ignore[misc]

    def parse(self, parser: Parser) -> list[nodes.Node]:
        next(parser.stream)
        return parser.parse_statements(("name:endgeneration",), drop_needle=True)


def render(source: str, variables: Mapping[str, object], most_characters: int) -> str:
    parts, length = [], 0
    try:
        for part in _compile(source).generate(variables):
            parts.append(part)
            length += len(part)
            if length > most_characters:
                raise TemplateError("it writes far more text than the chat holds")
    except Exception as error:  # A template can raise anything that Python can.
        raise TemplateFailed(str(error)[:200] or type(error).__name__) from None
    return "".join(parts)


@lru_cache(maxsize=4)
def _compile(source: str) -> Template:
    if sys.platform != "win32":
        import resource

        with suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_DATA, (_MEMORY_BYTES, _MEMORY_BYTES))
    environment = SandboxedEnvironment(
        trim_blocks=True, lstrip_blocks=True, extensions=[loopcontrols, _GenerationTag]
    )
    environment.filters.update(tojson=_to_json, from_json=json.loads)
    environment.globals.update(
        raise_exception=_raise, strftime_now=lambda pattern: datetime.now().strftime(pattern)
    )
    return environment.from_string(source)


def _to_json(value: object, ensure_ascii: bool = False, **options: Any) -> str:
    """Jinja's own escapes for HTML, which models were not trained on."""
    return json.dumps(value, ensure_ascii=ensure_ascii, **options)


def _raise(message: str) -> NoReturn:
    raise TemplateError(message)
