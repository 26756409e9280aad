import pytest

from antiphon.core.reasoning import ReplyParts, split_reply

HARMONY = (
    "<|channel|>analysis<|message|>Hm, a < b.<|end|>"
    "<|start|>assistant<|channel|>final<|message|>Yes."
)
REASONED = [
    ("<think>\nHm, a < b.\n</think>\n\nYes.", False),
    ("Hm, a < b.</think>Yes.", True),
    ("<|channel>thought\nHm, a < b.<channel|>Yes.", False),
    (HARMONY, False),
]


@pytest.mark.parametrize(("raw", "opened"), REASONED)
def test_both_parts_only_grow_and_no_tag_ever_shows(raw, opened):
    assert split_reply(raw, opened) == ReplyParts("Hm, a < b.", "Yes.")
    for end in range(len(raw) + 1):
        parts = split_reply(raw[:end], opened, streaming=True)
        assert "Hm, a < b.".startswith(parts.reasoning) and "Yes.".startswith(parts.answer)


@pytest.mark.parametrize("raw", ["Use <think> and </think> tags.", "<thin", "  indented", ""])
def test_an_answer_without_reasoning_is_left_as_it_is(raw):
    assert split_reply(raw) == ReplyParts("", raw)
