"""Chat templates that can stand in for a model's own."""

from pathlib import Path

from antiphon.core.errors import AntiphonError
from antiphon.engine.builtin_templates import builtin_templates
from antiphon.storage.user_files import reading

__all__ = ["builtin_templates", "read_template"]

MOST_TEMPLATE_CHARACTERS = 200_000


def read_template(path: Path) -> str:
    try:
        with reading(path), path.open(encoding="utf-8-sig") as file:
            source = file.read(MOST_TEMPLATE_CHARACTERS + 1)
    except UnicodeError as error:
        raise AntiphonError(
            "{name} is not UTF-8 text.",
            "Choose a Jinja template saved as UTF-8.",
            name=path.name,
        ) from error
    if not source.strip() or len(source) > MOST_TEMPLATE_CHARACTERS:
        raise AntiphonError(
            "{name} is empty, or longer than the {limit:,} characters that a template may have.",
            "Choose a Jinja template saved as UTF-8.",
            name=path.name,
            limit=MOST_TEMPLATE_CHARACTERS,
        )
    return source
