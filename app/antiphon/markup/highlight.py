"""Colouring code. A lexer can take arbitrarily long, so this belongs in a killable process."""

from collections.abc import Sequence
from enum import StrEnum, auto


class Syntax(StrEnum):
    PLAIN = auto()
    COMMENT = auto()
    KEYWORD = auto()
    STRING = auto()
    CONSTANT = auto()
    FUNCTION = auto()
    TYPE = auto()
    ADDED = auto()
    REMOVED = auto()


# The length and kind of each run of a line.
Runs = tuple[tuple[int, Syntax], ...]

# The first prefix of a Pygments token's name that matches decides.
_KINDS = {
    "Comment.Preproc": Syntax.KEYWORD,
    "Comment": Syntax.COMMENT,
    "Keyword.Constant": Syntax.CONSTANT,
    "Keyword.Type": Syntax.TYPE,
    "Keyword": Syntax.KEYWORD,
    "Operator.Word": Syntax.KEYWORD,
    "Literal.String": Syntax.STRING,
    "Literal.Number": Syntax.CONSTANT,
    "Name.Constant": Syntax.CONSTANT,
    "Name.Attribute": Syntax.CONSTANT,
    "Name.Function": Syntax.FUNCTION,
    "Name.Decorator": Syntax.FUNCTION,
    "Name.Tag": Syntax.FUNCTION,
    "Name.Builtin": Syntax.TYPE,
    "Name.Class": Syntax.TYPE,
    "Name.Exception": Syntax.TYPE,
    "Generic.Inserted": Syntax.ADDED,
    "Generic.Deleted": Syntax.REMOVED,
    "Generic.Heading": Syntax.FUNCTION,
    "Generic.Subheading": Syntax.FUNCTION,
}


def highlight(language: str, lines: Sequence[str]) -> tuple[Runs, ...]:
    """One entry for each line, empty where it is plain. The language is never guessed."""
    from pygments.lexers import get_lexer_by_name
    from pygments.util import ClassNotFound

    try:
        # PHP's lexer would wait for an opening tag that snippets leave out.
        lexer = get_lexer_by_name(language, startinline=True)
    except ClassNotFound:
        return ((),) * len(lines)
    coloured: list[list[tuple[int, Syntax]]] = [[]]
    for _, token, text in lexer.get_tokens_unprocessed("\n".join(lines) + "\n"):
        name = ".".join(token)
        kind = next((_KINDS[start] for start in _KINDS if name.startswith(start)), Syntax.PLAIN)
        for number, piece in enumerate(text.split("\n")):
            if number:
                coloured.append([])
            runs = coloured[-1]
            if runs and runs[-1][1] is kind:
                runs[-1] = (runs[-1][0] + len(piece), kind)
            elif piece:
                runs.append((len(piece), kind))
    coloured += [[]] * (len(lines) - len(coloured))
    return tuple(map(tuple, coloured[: len(lines)]))
