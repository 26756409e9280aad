"""The user's Hugging Face token, kept in the system's keyring. These calls may block."""

import os
import re

from antiphon.core.errors import AntiphonError

_ENTRY = ("Antiphon", "Hugging Face")
_TOKEN = re.compile(r"[!-~]*")


def current_token() -> str:
    return _checked(os.environ.get("HF_TOKEN") or saved_token())


def saved_token() -> str:
    import keyring

    try:
        return keyring.get_password(*_ENTRY) or ""
    except Exception:  # Each back end has errors of its own, and most models need no token.
        return ""


def save_token(token: str) -> None:
    """An empty one removes the saved token."""
    import keyring

    token = _checked(token)
    try:
        if token:
            keyring.set_password(*_ENTRY, token)
        elif saved_token():
            keyring.delete_password(*_ENTRY)
    except Exception as error:
        raise AntiphonError(
            "The system's keyring could not be used ({reason}).",
            "Unlock or install a keyring, or put the token in the HF_TOKEN variable.",
            reason=type(error).__name__,
        ) from None


def _checked(token: str) -> str:
    """The HTTP library would quote a bad header, token and all, in its error."""
    if not _TOKEN.fullmatch(token := token.strip()):
        raise AntiphonError(
            "The access token holds characters that no token has.",
            "Copy it again from your Hugging Face settings.",
        )
    return token
