"""A list of questions for one document."""

from antiphon.core.errors import AntiphonError

MAX_QUESTIONS = 500


def questions_in(text: str) -> list[str]:
    """One on each line. Raises AntiphonError."""
    questions = [line.strip() for line in text.splitlines() if line.strip()]
    if not questions:
        raise AntiphonError("There are no questions yet.", "Type one on each line.")
    if len(questions) > MAX_QUESTIONS:
        raise AntiphonError(
            "There are {count} questions, and at most {limit} can be asked at once.",
            "If this text is the document, give it apart from the questions.",
            count=len(questions),
            limit=MAX_QUESTIONS,
        )
    return questions
