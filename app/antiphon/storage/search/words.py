"""What counts as a word, in the same way for what is indexed and what is asked for.

Chinese has no spaces, so each of its characters is a word and a query is a phrase of them. That
finds words of any length without a dictionary.
"""

import re
import unicodedata
from dataclasses import dataclass

# Thai and Lao, Burmese, Khmer, symbols, kana, Han, Hangul, emoji and the rarer Han planes.
_UNSPACED = (
    "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u2600-\u27bf\u3005-\u3007\u3040-\u30ff\u3400-\u9fff"
    "\uac00-\ud7af\U0001f300-\U0001faff\U00020000-\U0003ffff"
)
# The vowel signs of Indian scripts are part of a word, though `\w` says not.
_LETTER = rf"(?:[^\W_{_UNSPACED}]|[\u0900-\u0963\u0966-\u0dff])"
_WORD = rf"[{_UNSPACED}]|{_LETTER}+"
# Stands where punctuation parts two characters, so that they are not found as one word.
_BREAK = "〇〇"
_PARTING = rf"(?<=[{_UNSPACED}])[^\w{_UNSPACED}]+(?=[{_UNSPACED}])"
# Accents, the optional vowels of Hebrew and Arabic, soft hyphens and emoji style selectors.
_IGNORED = "[\u00ad\u0300-\u036f\u05b0-\u05bd\u064b-\u0652\ufe0e\ufe0f]"
_STROKED = str.maketrans("øłđı", "oldi")
_LONGEST_QUERY = 200


class _Folding(dict[int, str]):
    def __missing__(self, code: int) -> str:
        parts = unicodedata.normalize("NFKD", chr(code)).casefold().translate(_STROKED)
        self[code] = unicodedata.normalize("NFC", re.sub(_IGNORED, "", parts))
        return self[code]


_FOLDING = _Folding()


@dataclass(frozen=True, slots=True)
class Query:
    # In FTS5's syntax, and as a regular expression over folded text.
    match: str
    pattern: str


def fold(text: str) -> str:
    """Drops case, accents and width, one character at a time so that places can be traced back."""
    return text.lower() if text.isascii() else text.translate(_FOLDING)


def indexed(text: str) -> str:
    """For FTS5's `ascii` tokenizer, which splits at spaces and at ASCII's punctuation alone."""
    return text if text.isascii() else " ".join(_words(text))


def parse_query(typed: str) -> Query | None:
    """Each word or quoted phrase must occur. Only letters reach FTS5, so nothing is an operator."""
    phrases = {}
    for quoted, bare in re.findall(r'["“]([^"”]+)["”]|(\S+)', typed.strip()[:_LONGEST_QUERY]):
        if not (words := _words(quoted or bare)):
            continue
        # As a prefix, one letter would match a tenth of all words.
        is_prefix = not quoted and len(words[-1]) > 1
        pattern = r"[\W_]*".join(re.escape(word) for word in words if word != _BREAK)
        if re.match(_LETTER, words[0]):
            pattern = rf"(?<![a-z0-9]){pattern}"
        if not is_prefix and re.match(_LETTER, words[-1]):
            pattern += "(?![a-z0-9])"
        phrases[f'"{" ".join(words)}"{"*" if is_prefix else ""}'] = pattern
    patterns = sorted(phrases.values(), key=len, reverse=True)
    return Query(" ".join(phrases), "|".join(patterns)) if phrases else None


def _words(text: str) -> list[str]:
    # The patterns are compiled at first use, since start-up has no need of them.
    found = re.findall(f"({_WORD})|{_PARTING}", fold(unicodedata.normalize("NFC", text)))
    return [word or _BREAK for word in found]
