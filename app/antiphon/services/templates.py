"""Chat templates that can stand in for a model's own."""

from pathlib import Path

from antiphon.core.errors import AntiphonError
from antiphon.engine.builtin_templates import builtin_templates

__all__ = ["builtin_templates", "read_template"]

MOST_TEMPLATE_CHARACTERS = 200_000


def read_template(path: Path) -> str:
    try:
        with path.open(encoding="utf-8-sig") as file:
            source = file.read(MOST_TEMPLATE_CHARACTERS + 1)
    except (OSError, UnicodeError) as error:
        raise AntiphonError(
            "{name} could not be read as text ({reason}).",
            "Choose a Jinja template saved as UTF-8.",
            name=path.name,
            reason=str(error),
        ) from error
    if not source.strip() or len(source) > MOST_TEMPLATE_CHARACTERS:
        raise AntiphonError(
            "{name} is empty, or longer than the {limit:,} characters that a template may have.",
            "Choose a Jinja template saved as UTF-8.",
            name=path.name,
            limit=MOST_TEMPLATE_CHARACTERS,
        )
    return source
