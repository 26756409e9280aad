"""Finding formulas in Markdown without mistaking prices for them."""

import re

from markdown_it.rules_block import StateBlock
from markdown_it.rules_inline import StateInline

_INLINE = re.compile(
    r"""
      \$\$ (?P<double> [^$]{1,2000}? ) \$\$
    | \\\( (?P<round> .{1,1000}? ) \\\)
    # An escaped bracket around a number or words is a citation, not a formula.
    | \\\[ (?= [^\]]{0,2000} [\\^_=+<>] [^\]] ) (?P<square> .{1,2000}? ) \\\]
    # "$5 or $10" and "$HOME/$USER" fail here: the closing sign touches the formula, not a word.
    | (?<![0-9A-Za-z$]) \$ (?P<single> (?!\s) (?: \\. | [^$\\\n`] ){1,1000} ) (?<!\s) \$
      (?![0-9A-Za-z{(])
    # Padded with spaces, it needs a command to count.
    | \$ [ ] (?= [^$\n]{0,1000} \\[A-Za-z] ) (?P<padded> [^$\n`]{1,1000} ) [ ] \$ (?![0-9])
    """,
    re.X | re.S,
)
_BLOCK_OPENING = re.compile(r"\$\$|\\\[|\\begin\{(?P<name>(?:equation|align|gather|multline)\*?)\}")


def math_inline(state: StateInline, silent: bool) -> bool:
    match = _INLINE.match(state.src, state.pos, state.posMax)
    if not match or not (tex := match[match.lastgroup or 0].strip()):
        return False
    if not silent:
        state.push("math_inline", "math", 0).content = tex
    state.pos = match.end()
    return True


def math_block(state: StateBlock, first: int, end: int, silent: bool) -> bool:
    """An unclosed formula ends at a blank line, so that a stray `$$` spoils one paragraph only."""
    line = _line(state, first)
    opening = _BLOCK_OPENING.match(line)
    if not opening or state.is_code_block(first):
        return False
    name = opening["name"]
    closing = f"\\end{{{name}}}" if name else {"$$": "$$", "\\[": "\\]"}[opening[0]]
    rest = line[opening.end() :]
    # A formula with words after it belongs to a paragraph.
    if rest.partition(closing)[2]:
        return False
    if silent:
        return True
    lines, last = [line], first
    while closing not in rest and _continues(state, last + 1, end):
        last += 1
        lines.append(rest := _line(state, last))
    source = "\n".join(lines)
    tex, closed, after = source[opening.end() :].partition(closing)
    state.line = last + 1
    if closed and tex.strip() and not after.strip(".,。，"):
        token = state.push("math_block", "math", 0)
        token.content = opening[0] + tex + closing if name else tex.strip()
    else:
        token = state.push("math_unclosed", "math", 0)
        token.content = source
    token.map = [first, state.line]
    return True


def _line(state: StateBlock, number: int) -> str:
    return state.src[state.bMarks[number] + state.tShift[number] : state.eMarks[number]].rstrip()


def _continues(state: StateBlock, number: int, end: int) -> bool:
    return number < end and not state.isEmpty(number) and state.sCount[number] >= state.blkIndent
