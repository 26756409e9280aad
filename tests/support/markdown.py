"""Replies made of the fragments that make Markdown hard to parse piecemeal."""

from hypothesis import strategies as st

LINES = [
    *["", "", "", "plain words", "**bold", "ends** here", "# Title", "===", "---", "* * *"],
    *["- item", "- item", "-", "  - nested", "    deeper", "* other", "- [x] done", "\tcode"],
    *["1. one", "2. two", "1. one again", "7) seven", "   continued", "> quote", "> - both", ">"],
    *["```", "```python", "````", "~~~", "  ```", "x = 1  # note", "```python\na = 1\nb = 2\nc"],
    *["| a | b |", "|---|:-:|", "a | b", "- | -", "| h | i |\n|-|-|\n| 1 | `2` |\n| 3 | $x$ |"],
    *["$$", "$$x^2$$", r"\[", r"\]", r"$\alpha$ for $5", "你好，**“世界”**。", "😀 שלום", "\r"],
    *["[ref]", "[ref]: https://example.org", "[a](https://example.org)", "<b>", "&amp;"],
]


@st.composite
def growing_replies(draw, most_lines=24):
    """Ever longer beginnings of one reply, of which the last is all of it."""
    lines = draw(st.lists(st.sampled_from(LINES), min_size=3, max_size=most_lines))
    text = "\n".join(lines)
    cuts = draw(st.lists(st.integers(0, len(text)), min_size=1, max_size=20))
    return [text[:cut] for cut in sorted(cuts)] + [text]
