"""Text from files, servers and models, which must not steer the terminal."""

import re

_GAPS = re.compile(r"[\s\0-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]+")


def one_line(text: str) -> str:
    return _GAPS.sub(" ", text).strip()
