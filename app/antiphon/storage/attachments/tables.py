"""Tables as Markdown, which models read well."""

from collections.abc import Sequence


def table_text(rows: Sequence[Sequence[str]]) -> str:
    lines = [
        "| " + " | ".join(" ".join(cell.split()).replace("|", r"\|") for cell in row) + " |"
        for row in rows
    ]
    lines.insert(1, "|" + " --- |" * max(map(len, rows)))
    return "\n".join(lines)
