import pytest

from antiphon.core.chat import Attachment, Message, Role
from antiphon.core.titles import title_for


@pytest.mark.parametrize(
    ("text", "title"),
    [
        ("  Plan a trip\nto Rome", "Plan a trip"),
        ("## Release notes", "Release notes"),
        ("```python\nprint(1)\n```", "print(1)"),
        ("-5 times 3?", "-5 times 3?"),
        ("👍", "👍"),
        ("", "a.pdf"),
        ("word " * 20, "word " * 8 + "word…"),
        ("长" * 40, "长" * 24 + "…"),
        ("x" * 100_000, "x" * 48 + "…"),
    ],
    ids=range(9),
)
def test_the_title_is_the_opening_of_the_first_message(text, title):
    message = Message("m", "c", None, Role.USER, text, 0.0, (Attachment("a.pdf", "…"),))
    assert title_for(message) == title
