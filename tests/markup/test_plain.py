import pytest

from antiphon.markup.plain import plain_text


@pytest.mark.parametrize(
    ("source", "shown"),
    [
        ("## A **bold** [link](https://example.com)\n\n---\n\n`x`", "A bold link\nx"),
        ("3. one\n   - two\n4. three", "3. one\n    • two\n4. three"),
        ("| a | b |\n|---|---|\n| 1 | *2* |", "a · b\n1 · 2"),
        ("```py\na = 2 ** 3\nb", "a = 2 ** 3\nb"),
        ("$$x^2$$", "x^2"),
        ("List<int> for $5 or $10", "List<int> for $5 or $10"),
    ],
)
def test_marks_go_and_words_stay(source, shown):
    assert plain_text(source) == shown
