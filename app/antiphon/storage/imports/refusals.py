"""Why a conversation or a file was left out, in a user's words."""

import re
from dataclasses import replace
from json import JSONDecodeError

from antiphon.core.errors import Problem

_FIELD = re.compile(r"`\$\.([^`]+)`")


class LeftOut(ValueError):
    """Whoever catches it knows what was being read, and fills in `name`."""

    def __init__(self, problem: Problem, **values: str | int) -> None:
        super().__init__(problem.cause)
        self.problem = replace(problem, values=values)


DAMAGED = Problem(
    "“{name}” could not be imported, since it is damaged.",
    "Export it again from the app that made it.",
)
BROKEN = Problem(
    "“{name}” is damaged or cut short at line {line:,}, and was read only up to there.",
    DAMAGED.remedy,
)
BAD_LINES = Problem("“{name}” was imported without the damaged messages on these lines: {lines}.")
ODD_FIELD = Problem(
    "“{name}” could not be imported, since its “{field}” is damaged.", DAMAGED.remedy
)
NOT_A_CHAT = Problem("“{name}” is not a conversation.")
NOT_TEXT = Problem("“{name}” is not Unicode text.", "Save it as UTF-8, or export it again.")
TOO_LARGE = Problem("“{name}” holds a conversation or a file of over {limit:,} MB.")
LOCKED = Problem("“{name}” is protected by a password.", "Unpack it, and import the folder.")
INCOMPLETE = Problem(
    "“{name}” could not be imported, since {file} is missing.",
    "Import the whole archive or folder that it came in.",
)
NEWER = Problem("“{name}” comes from a newer version of Antiphon.", "Update Antiphon to import it.")
UNREADABLE = Problem("“{name}” cannot be read ({reason}).")


def problem_of(error: Exception, name: str) -> Problem:
    match error:
        case LeftOut():
            refusal = error
        case UnicodeError():
            refusal = LeftOut(NOT_TEXT)
        case JSONDecodeError():
            refusal = LeftOut(BROKEN, line=error.lineno)
        case OSError(strerror=str(reason)):
            refusal = LeftOut(UNREADABLE, reason=reason)
        case _ if field := _FIELD.search(str(error)):
            refusal = LeftOut(ODD_FIELD, field=field[1][:200])
        case _:
            refusal = LeftOut(DAMAGED)
    return replace(refusal.problem, values={**refusal.problem.values, "name": name[:200]})
