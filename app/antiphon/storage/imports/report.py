"""What an import did."""

from dataclasses import dataclass, field

from antiphon.core.errors import Problem


@dataclass(slots=True)
class ImportReport:
    added: int = 0
    # Chats that were here already, and gained messages.
    updated: int = 0
    unchanged: int = 0
    # One for each conversation or file that was left out.
    problems: list[Problem] = field(default_factory=list)
